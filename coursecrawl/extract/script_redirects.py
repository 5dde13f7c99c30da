"""Whether a page's scripts do nothing but send the reader to one address.

Scripts are not run here. So an assignment counts only if all that encloses it is known to run by itself.
"""

import json
import re
from collections.abc import Iterator

from coursecrawl.extract.page import HtmlPage

MAX_CODE = 5_000
MAX_ASSIGNMENTS = 5
MAX_CALLS_DEEP = 3

_STRING_OR_COMMENT = re.compile(
    r"""(?s)("(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|`[^`$]*`)|/\*.*?(?:\*/|$)|(?://|<!--)[^\n]*"""
)
# In the code that these see, each string is a number between two section signs.
_VALUE = (
    r"\s*(?:§(?P<string>\d+)§|(?P<name>[\w$]+))(?:\s*\+\s*(?:\w+\.)?location\.(?:search|hash))*(?P<more>\s*[+.(\[])?"
)
_SETS_LOCATION = re.compile(
    r"(?<![\w$.])(?:(?:window|self|top|parent|document|this)\.){0,2}"
    rf"(?:location(?:\.href)?\s*=(?!=)|(?:location\.(?:replace|assign)|navigate|(?P<opens>open))\s*\(){_VALUE}"
)
_CODE_AS_STRING = re.compile(r"(set(?:Timeout|Interval)\s*\(\s*)§(\d+)§")
_LONG_WAIT = re.compile(r",\s*(?:\d{6,}|[\d\s]+\*[\d\s]+\*[\d\s*]+)\s*\)")
_FUNCTION = r"(?:function\s*\w*\s*\(\w*\)|\(\w*\)\s*=>)"
_AT_ONCE = re.compile(
    r"(?x)\s*(?: try | (?:else\s*)? | if\s*\((?:[\s!-]*\w+[\s-]*[<>=]=*\s*-?\d|\s*!?--\w+)\s*\)"
    r"| (?:(?:var|let|const)\s+)?(?:\w+\s*=\s*)?(?:window\.)?"
    r"  (?: set(?:Timeout|Interval)\s*\( | onload\s*= | \$\((?:document\)\.ready\()? | [(!]"
    rf"   | (?:document\.)?addEventListener\(\s*§load§\s*, ) \s*{_FUNCTION}?"
    r")\s*"
)
_NAMES_FUNCTION = re.compile(
    rf"\s*(?:function\s+([\w$]+)\s*\([\w, ]*\)|(?:var|let|const)\s+([\w$]+)\s*=\s*{_FUNCTION})\s*"
)
_RUNS_AT_LOAD = ("load", "DOMContentLoaded")


def scripted_href(page: HtmlPage) -> str | None:
    scripts = [node.text() for node in page.tree.tags("script") if "javascript" in _type_of(node.attrs.get("type"))]
    source = ";\n".join(
        [*scripts, ((page.tree.body and page.tree.body.attrs.get("onload")) or "").removeprefix("javascript:")]
    )
    if len(source) > MAX_CODE:
        return None
    script = _Script(source)
    found = list(_SETS_LOCATION.finditer(script.code))
    if len(found) > MAX_ASSIGNMENTS or _LONG_WAIT.search(script.code):
        return None
    hrefs = {script.href(match) for match in found if script.runs_by_itself(match.start())}
    return hrefs.pop() if len(hrefs) == 1 else None


def _type_of(declared: str | None) -> str:
    return "javascript" if declared in (None, "", "module") else str(declared).lower()


class _Script:
    def __init__(self, source: str) -> None:
        self._strings: list[str] = []
        code = self._masked(source.replace("§", ""))
        self.code = _CODE_AS_STRING.sub(
            lambda call: f"{call[1]}function () {{{self._masked(self._strings[int(call[2])])}}}", code
        )

    def href(self, match: re.Match[str]) -> str | None:
        given = match["name"] and re.search(rf"(?<![\w$.]){re.escape(match['name'])}\s*=\s*§(\d+)§(?!\s*\+)", self.code)
        number = match["string"] or (given[1] if given else None)
        window = re.match(r"\s*,\s*§(\d+)§", self.code[match.end() :])
        is_same_window = not match["opens"] or (window and self._strings[int(window[1])] in ("_self", "_top"))
        return self._strings[int(number)] if number and is_same_window and not match["more"] else None

    def runs_by_itself(self, position: int, depth: int = 0) -> bool:
        for opening in self._enclosing(position):
            if named := _NAMES_FUNCTION.fullmatch(opening):
                uses = re.finditer(rf"(?<![\w$.]){re.escape(named[1] or named[2])}\b", self.code)
                starts = [
                    use.start()
                    for use in uses
                    if not re.search(r"(?:function|var|let|const)\s+$", self.code[: use.start()][-12:])
                ]
                return depth < MAX_CALLS_DEEP and any(self.runs_by_itself(each, depth + 1) for each in starts[:5])
            if not _AT_ONCE.fullmatch(opening):
                return False
        return True

    def _enclosing(self, position: int) -> Iterator[str]:
        """What stands before this place in its statement, then before each brace that is open here."""
        depth = 0
        yield self._statement_before(position)
        for at in range(position - 1, -1, -1):
            depth += (self.code[at] == "}") - (self.code[at] == "{")
            if depth < 0:
                depth = 0
                yield self._statement_before(at)

    def _statement_before(self, position: int) -> str:
        before = self.code[max(position - 200, 0) : position].rstrip()
        statement = re.split(r"[;{}]", before)[-1]
        last = statement.rpartition("\n")[2]
        # Without semicolons, the line before is a statement of its own, unless it is a condition.
        is_own_line = "\n" in self.code[len(self.code[:position].rstrip()) : position] and self.code[position] != "{"
        line = "" if is_own_line and not re.match(r"\s*(?:if|else)\b", last) else last
        # An else is certain only as the end of a countdown.
        return "else?" if line.strip() == "else" and "--" not in self.code else line

    def _masked(self, source: str) -> str:
        def mask(match: re.Match[str]) -> str:
            if not match[1]:
                return ""
            self._strings.append(_unescaped(match[1][1:-1]))
            return "§load§" if self._strings[-1] in _RUNS_AT_LOAD else f"§{len(self._strings) - 1}§"

        return _STRING_OR_COMMENT.sub(mask, source)


def _unescaped(text: str) -> str:
    return re.sub(r"\\u[\dA-Fa-f]{4}|\\(.)", lambda escape: escape[1] or json.loads(f'"{escape[0]}"'), text)
