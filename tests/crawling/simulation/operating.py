"""The operator, who knows only what status and alerts tell her."""

TEACHERS_COMPLAIN_AFTER = 60
"""Days. Without this, one missed alarm would leave the rest of a year untested."""


class Operator:
    def __init__(self, world, plot, product):
        self._world = world
        self._plot = plot
        self._product = product
        self._looks_on = None
        self._broken_since = None

    def hear(self, is_healthy):
        """Call after each run."""
        day = self._world.day
        if not is_healthy and self._looks_on is None:
            self._looks_on = day + self._dice().choice((1, 3, 8, 20))

    def act(self):
        """Yield the kind and story of each thing that she does today."""
        plot, day = self._plot, self._world.day
        if plot.rule.max_pages and day > plot.limited_until:
            plot.rule.max_pages = None
            yield "lift_max_pages", "the rule has no limit again"
        if not plot.rule.misfits():
            self._broken_since = None
        elif self._broken_since is None:
            self._broken_since = day
        has_complaints = self._broken_since is not None and day - self._broken_since >= TEACHERS_COMPLAIN_AFTER
        if self._looks_on is not None and plot.hasty_command:
            command, plot.hasty_command = plot.hasty_command, None
            # To accept a hijack would be her fault.
            if command == "reject" or not plot.was_hijacked:
                yield self._type(command)
        if has_complaints or (self._looks_on is not None and day >= self._looks_on):
            self._looks_on = None
            yield from self._look()

    def _look(self):
        plot = self._plot
        if plot.site.hijack:
            yield self._type("reject")
        elif misfits := plot.rule.misfits():
            plot.rule.mend(keeps_old_forms=self._dice().random() < 0.3)
            plot.is_accepted = False
            yield "mend", f"{', '.join(misfits)}; links.item is for {', '.join(plot.rule.forms)}"

    def _type(self, command):
        plot = self._plot
        refusal = self._product.decide(command, plot.site.name)
        if refusal is None:
            plot.causes += 1
            plot.is_accepted |= command == "accept" and bool(plot.rule.misfits())
        return command, refusal or "done"

    def _dice(self):
        return self._world.dice(self._plot.site.name, "operator")
