"""The promises about alarms: one when a person is needed, and none otherwise."""

from collections import Counter

from simulation.clock import DAY

RUNS_TO_CLEAR = 2
RUNS_TO_ALARM = 4
KILLS_TO_ALARM = 6
"""Five, and the next run, which is the first that can know of them."""
PAGES_TO_NOTICE = {"title": 3, "grade": 10}
"""A crawler cannot know of a redesign before it has been sent a few pages that have it."""


class HealthChecks:
    def __init__(self, plot, report):
        self._plot = plot
        self._report = report
        self.calm_runs = RUNS_TO_CLEAR
        self._bad_runs = 0
        self._lasted = Counter()
        self._redesigned = {name: set() for name in PAGES_TO_NOTICE}
        self._is_alarm_standing = self._may_alarm_late = False
        self._alarms = self._past_causes = self._episode = 0

    def after(self, visit, health, alerts):
        if visit.is_troubled or visit.ending == "killed":
            self._bad_runs += 1
        if visit.is_troubled or self._bad_runs > 1:
            self.calm_runs = 0
        if visit.is_calm:
            self.calm_runs, self._bad_runs = self.calm_runs + 1, 0
        needs = self._needs(visit)
        self._check_alerts(visit, alerts)
        self._check_status(visit, health, needs)
        if self.calm_runs >= RUNS_TO_CLEAR and visit.is_calm and health.is_healthy:
            self._alarms, self._past_causes, self._plot.was_hijacked = 0, self._plot.causes, False
            self._episode = visit.day

    def check_schedule(self, next_crawl, now):
        if next_crawl > now + (self._plot.rule.interval + 1) * DAY:
            self._breach("schedule-stalled", f"the next crawl is in {(next_crawl - now) // DAY} days")

    def _needs(self, visit):
        """What has needed a person for long enough that the crawler must have said so."""
        plot, is_open = self._plot, not visit.is_site_down
        for name, pages in self._redesigned.items():
            if name not in visit.misfits:
                pages.clear()
            elif visit.is_whole:
                pages.update(m for m in visit.served if name == "grade" or m.section.heading not in plot.rule.headings)
        # `accept` is how an operator says that a field or a listing's links are gone for good.
        dismissed = ("grade", "links") if plot.is_accepted else ()
        present = [
            *(name for name in visit.misfits if name not in dismissed and self._is_noticeable(name)),
            *["hijack"] * bool(plot.site.hijack),
            *["outage"] * (not is_open),
            *["full disk"] * visit.is_disk_full,
        ]
        is_looked_at = visit.is_whole or visit.is_disk_full
        lasted = Counter({name: self._lasted[name] + is_looked_at for name in present})
        lasted["kills"] = self._lasted["kills"] + 1 if visit.ending == "killed" else 0
        self._lasted = lasted
        return [name for name, runs in lasted.items() if runs >= (KILLS_TO_ALARM if name == "kills" else RUNS_TO_ALARM)]

    def _is_noticeable(self, misfit):
        return misfit not in PAGES_TO_NOTICE or len(self._redesigned[misfit]) >= PAGES_TO_NOTICE[misfit]

    def _check_alerts(self, visit, alerts):
        plot = self._plot
        needs_person = visit.misfits or plot.was_hijacked or visit.is_disk_full or visit.is_clock_wrong
        # A run learns of a kill, or of a clock that jumped, only after the fact.
        may_alarm = needs_person or self._bad_runs > 1 or self._may_alarm_late
        self._may_alarm_late = visit.is_clock_wrong or self._lasted["kills"] > 1
        for alert in alerts:
            self._is_alarm_standing = alert.is_alarm
            if not alert.is_alarm:
                continue
            self._alarms += 1
            if not may_alarm:
                self._breach("needless-alert", alert.title)
            elif self._alarms > max(1, plot.causes - self._past_causes):
                self._breach("repeated-alert", f"{alert.title}, as alarm number {self._alarms}")

    def _check_status(self, visit, health, needs):
        plot, said = self._plot, f"{health.state}: {health.cause}"
        if self.calm_runs >= RUNS_TO_CLEAR and not health.is_healthy:
            self._breach("false-alarm" if plot.causes == self._past_causes else "alarm-stuck", said)
        is_plain = visit.is_whole and not visit.passing_troubles and not visit.is_clock_wrong
        if is_plain and plot.site.hijack and health.state != "held":
            self._breach("hijack-not-held", said)
        if is_plain and self._lasted["title"] == 1 and health.is_healthy:
            self._breach("redesign-unreported", f"{len(self._redesigned['title'])} pages have a new heading")
        if needs and health.is_healthy:
            self._breach("silent-status", f"{health.state}, in spite of {', '.join(needs)}")
        elif needs and not self._is_alarm_standing:
            self._breach("no-alert", f"{', '.join(needs)}; {said}")
        limit = plot.rule.max_pages
        # A resource that is under way may finish.
        if limit and visit.pages_asked > limit + 2:
            self._breach("over-max-pages", f"{visit.pages_asked} requests, with a limit of {limit}")

    def _breach(self, kind, detail):
        self._report(kind, (self._plot.site.name, self._episode), f"{self._plot.site.name}: {detail}")
