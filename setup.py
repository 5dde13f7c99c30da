"""scrapyd-deploy builds its egg through this file. The metadata is in pyproject.toml."""

import shutil

from setuptools import setup
from setuptools.command.build import build


class CleanBuild(build):
    def run(self) -> None:
        # `pip install .` reuses build/, and would install the modules and rules that were removed since last time.
        shutil.rmtree(self.build_lib, ignore_errors=True)
        super().run()


setup(cmdclass={"build": CleanBuild})
