"""What happens to a site. An event returns its story, or None if it cannot happen just now."""

import math
from collections.abc import Callable
from typing import NamedTuple

from simulation.clock import DAYS
from simulation.model import FORMS, SUBJECTS, Hijack, Notice, Section, Trouble, new_slug

_BUSY_WORDS = ("访问过于频繁，请稍后再试", "系统维护中", "小站打个盹儿，一会儿见", "机房搬迁，敬请谅解", "E1042")
_GONE_WORDS = ("文章不存在", "该资源已被删除", "哎呀，它去火星了", "此处空空如也")


class EventKind(NamedTuple):
    happen: Callable
    yearly: float
    at_start: float
    """Its chance of meeting a site's first crawl."""
    may_alarm: bool


KINDS: dict[str, EventKind] = {}
HARMLESS = ("news", "edit", "kill")


def event(yearly, at_start=0.0, may_alarm=False):
    def register(happen):
        KINDS[happen.__name__] = EventKind(happen, yearly, at_start, may_alarm)
        return happen

    return register


def happenings(world, plot, kinds, is_first_day):
    """Let today's events happen, and yield the kind and story of each."""
    plot.site.troubles = [trouble for trouble in plot.site.troubles if trouble.until >= world.day]
    if plot.site.hijack and plot.site.hijack.until < world.day:
        plot.site.hijack = None
        yield "hijack_end", "the owner has the site back"
    for name, kind in KINDS.items():
        if name not in kinds:
            continue
        rng = world.dice(plot.site.name, name)
        is_due = rng.random() < (kind.at_start if is_first_day else kind.yearly / DAYS)
        if is_due and (story := kind.happen(world, plot, rng)):
            plot.causes += kind.may_alarm
            yield name, story


@event(60)
def news(world, plot, rng):
    return _names(_publish(world, plot, rng, rng.choice((1, 1, 2, 3, 5))))


@event(1.5)
def burst(world, plot, rng):
    return _names(_publish(world, plot, rng, rng.randint(20, 70)))


@event(0.1)
def flood(world, plot, rng):
    # In an oldest-first listing it would add hundreds of requests to every later run, and prove nothing more.
    sections = [section for section in plot.site.menu if section.order != "oldest"]
    return sections and _names(_publish(world, plot, rng, rng.randint(600, 2000), rng.choice(sections)))


@event(4)
def touch(world, plot, rng):
    sections = [section for section in plot.site.menu if section.order == "updated"]
    if not sections:
        return None
    section = rng.choice(sections)
    touched = _some(rng, section.materials, rng.choice((3, 25, 45)))
    fresh = _publish(world, plot, rng, rng.randint(1, 5), section)
    for material in touched:
        plot.site.touch(material, world.day)
    return f"{len(touched)} touched rows push down {_names(fresh)}"


@event(8)
def edit(world, plot, rng):
    edited = [each for each in _some(rng, plot.site.living(), rng.randint(1, 3)) if "title" not in each.unannounced]
    for material in edited:
        material.title += "（修订版）"
        material.unannounced["title"] = world.day
        plot.site.by_title[material.title] = material
        plot.site.touch(material, world.day)
    return _names(edited)


@event(2)
def stub(world, plot, rng):
    stubs, wait = _publish(world, plot, rng, rng.randint(1, 8)), rng.choice((1, 1, 2, 3, 5, 10))
    for material in stubs:
        material.download_from = world.day + wait
    return f"{_names(stubs)} get their downloads on day {world.day + wait}"


@event(2)
def delete(world, plot, rng):
    return _delete(world, plot, rng, rng.choice((404, 410)))


@event(1.5)
def soft_delete(world, plot, rng):
    return _delete(world, plot, rng, "listing" if rng.random() < 0.3 else _notice(rng, _GONE_WORDS))


@event(0.7)
def reuse_number(world, plot, rng):
    site = plot.site
    newest = site.materials[-1]
    if site.form == "slug" or newest.deleted is not None or newest.section.place != "menu":
        return None
    site.delete(newest, world.day, 404)
    heir = site.publish(rng, newest.section, world.day, number=newest.number)
    if site.text_of(heir) == site.text_of(newest):
        # The listing shows the same link with the same text, so only a recheck can find the new resource.
        heir.unannounced["existence"] = world.day
    return f"{heir.name} takes the number of {newest.name}"


@event(1.2, at_start=0.05, may_alarm=True)
def notice_on_news(world, plot, rng):
    fresh = _publish(world, plot, rng, rng.randint(1, 8))
    return _trouble(world, plot, rng, _names(fresh), _notice(rng), materials=frozenset(fresh))


@event(0.8, at_start=0.25, may_alarm=True)
def notice_on_later_page(world, plot, rng):
    section, page = rng.choice(plot.site.menu), rng.randint(2, 3)
    # Only a walk meets the page.
    fresh = _publish(world, plot, rng, page * plot.site.rows - 5, section) if plot.is_known else []
    where = f"{section.folder} page {page}, with news {_names(fresh) or 'none'}"
    return _trouble(world, plot, rng, where, _notice(rng), section=section, page=page)


@event(0.6, at_start=0.06, may_alarm=True)
def notice_on_section(world, plot, rng):
    section = rng.choice(plot.site.menu)
    return _trouble(world, plot, rng, section.folder, _notice(rng), section=section)


@event(0.8, at_start=0.04, may_alarm=True)
def notice_on_site(world, plot, rng):
    return _trouble(world, plot, rng, "all pages", _notice(rng))


@event(0.6, at_start=0.1, may_alarm=True)
def rate_limit(world, plot, rng):
    allowed = rng.randint(3, 40)
    return _trouble(world, plot, rng, f"all but {allowed} requests", _notice(rng), after_requests=allowed)


@event(1, at_start=0.08, may_alarm=True)
def errors_on_pages(world, plot, rng):
    hit = [*_some(rng, plot.site.living(), rng.randint(0, 12)), *_publish(world, plot, rng, rng.randint(1, 4))]
    return _trouble(world, plot, rng, _names(hit), rng.choice((403, 500, 503)), materials=frozenset(hit))


@event(0.15, at_start=0.15)
def closed_pages(world, plot, rng):
    living = plot.site.living()
    closed = _some(rng, living, min(12, max(1, len(living) // 10)))
    plot.site.troubles.append(Trouble(403, math.inf, frozenset(closed)))
    return f"{_names(closed)} answer 403 for good"


@event(1.5, at_start=0.03, may_alarm=True)
def outage(world, plot, rng):
    return _trouble(world, plot, rng, "all pages", rng.choice((403, 502, 503, "refused")))


@event(0.5, may_alarm=True)
def redesign_title(world, plot, rng):
    site = plot.site
    if not _is_settled(plot) or (heading := f"h{int(plot.rule.headings[-1][1]) + 1}") == "h3":
        return None
    changed = rng.choice((site.sections, [rng.choice(site.menu)]))
    for section in changed:
        section.heading = heading
    fresh = _publish(world, plot, rng, 3, changed[0])
    return f"{heading} in {', '.join(section.folder for section in changed[:5])}, with news {_names(fresh)}"


@event(0.3, may_alarm=True)
def redesign_grade(world, plot, rng):
    if not _is_settled(plot):
        return None
    plot.site.grade_class += "-new"
    return f"the grade is now in .{plot.site.grade_class}"


@event(0.5, may_alarm=True)
def new_form(world, plot, rng):
    if not _is_settled(plot):
        return None
    site, redirects = plot.site, rng.random() < 0.5
    if rng.random() < 0.5:
        linked = rng.choice(site.living())
        site.stale_link = (site.path_of(linked), site.text_of(linked))
    site.redirects = site.redirects | site.by_path if redirects else {}
    site.form = rng.choice([form for form in FORMS if form != site.form])
    site.by_path = {site.path_of(material): material for material in site.materials}
    if site.form in plot.rule.forms:
        _move_quietly(site.materials, world.day)
    return f"{site.form} addresses, {redirects=}, stale link {site.stale_link}"


@event(2)
def new_slugs(world, plot, rng):
    site = plot.site
    moved = _some(rng, site.living(), rng.randint(1, 10)) if site.form == "slug" else []
    for material in moved:
        site.redirects[site.path_of(material)] = site.by_path.pop(site.path_of(material))
        material.slug = new_slug(rng)
        site.by_path[site.path_of(material)] = material
    _move_quietly(moved, world.day)
    return _names(moved)


@event(0.5, may_alarm=True)
def https(world, plot, rng):
    return plot.site.origin.startswith("http:") and _move(world, plot, rng, "https" + plot.site.origin[4:])


@event(0.3, may_alarm=True)
def new_host(world, plot, rng):
    return _move(world, plot, rng, f"{plot.site.origin.partition(':')[0]}://{plot.site.name}{world.day}.example")


@event(0.5)
def add_archive(world, plot, rng):
    if plot.rule.has_archive or not plot.is_known:
        return None
    plot.rule.has_archive = True
    return f"the rule now covers {_names(plot.site.archive.materials)}"


@event(0.35)
def second_site(world, plot, rng):
    return len(world.plots) == 1 and not world.is_disk_full and world.add_site("beta").describe()


@event(6)
def empty_chapters(world, plot, rng):
    site = plot.site
    # Every run visits them all, so they come only for the last two runs, and seldom.
    if world.day < DAYS - 2 * world.interval or rng.random() > 0.3 or site.sections[-1].place == "chapter":
        return None
    subject, heading = rng.choice(list(SUBJECTS)), site.menu[0].heading
    chapters = [Section(f"z{number}", subject, "newest", "chapter", heading) for number in range(2400)]
    site.sections += chapters
    return f"2,400 chapters hold {_names([site.publish(rng, chapter, world.day) for chapter in chapters[::100]])}"


@event(0.4, may_alarm=True)
def hijack(world, plot, rng):
    if not _is_settled(plot):
        return None
    plot.site.hijack = Hijack(world.next_run + rng.choice((0, 10, 30)), rng.random() < 0.6)
    plot.was_hijacked = True
    return str(plot.site.hijack)


@event(0.5, at_start=0.12)
def max_pages(world, plot, rng):
    plot.rule.max_pages = rng.randint(20, 100)
    plot.limited_until = world.next_run + rng.randint(0, 2) * world.interval
    return f"{plot.rule.max_pages} until day {plot.limited_until}"


@event(4, at_start=0.15, may_alarm=True)
def kill(world, plot, rng):
    plot.kills = max(plot.kills, 1)
    return "the next run"


@event(0.15, may_alarm=True)
def keep_dying(world, plot, rng):
    plot.kills = 7
    return "the next 7 runs"


@event(0.25, may_alarm=True)
def clock_ahead(world, plot, rng):
    world.is_clock_ahead = True
    # The sites share the clock, and any site's crawl may send its alert.
    for other in world.plots:
        other.causes += other is not plot
    return "by a year, for the next run"


@event(0.15, may_alarm=True)
def lose_rule(world, plot, rng):
    if not _is_settled(plot):
        return None
    plot.rule.is_lost = True
    return "the rule's file is gone"


@event(0.15, may_alarm=True)
def disk_full(world, plot, rng):
    # With two sites, one alert for each is as right as one for both, and the checks count by site.
    if len(world.plots) > 1 or not plot.is_known:
        return None
    world.disk_full_until = world.next_run + 4 * world.interval
    return f"until day {world.disk_full_until}"


@event(2)
def hasty_command(world, plot, rng):
    plot.hasty_command = rng.choice(("accept", "accept", "reject"))
    return f"at the next trouble she will type {plot.hasty_command}"


def _is_settled(plot):
    """A crawler that has never seen the site work under its rule has nothing to compare a change with."""
    return plot.is_known and not plot.site.hijack and not plot.rule.misfits()


def _publish(world, plot, rng, count, section=None):
    section = section or rng.choice(plot.site.menu)
    return [plot.site.publish(rng, section, world.day) for _ in range(count)]


def _delete(world, plot, rng, tombstone):
    spare = [material for section in plot.site.menu for material in section.materials[1:]]
    deleted = _some(rng, spare, min(rng.choice((1, 1, 3, 16)), len(spare) // 5))
    for material in deleted:
        plot.site.delete(material, world.day, tombstone)
    return deleted and f"{_names(deleted)} answer {tombstone}"


def _trouble(world, plot, rng, where, answer, **scope):
    until = world.next_run + rng.choice((0, 0, 0, 2, 5, 12))
    plot.site.troubles.append(Trouble(answer, until, **scope))
    return f"{where}: {answer} until day {until}"


def _move(world, plot, rng, origin):
    if not _is_settled(plot):
        return None
    site, redirects = plot.site, rng.random() < 0.5
    site.former_origins = dict.fromkeys([*site.former_origins, site.origin], redirects)
    site.origin = origin
    if not plot.rule.misfits():
        _move_quietly(site.materials, world.day)
    return f"{origin}, {redirects=}"


def _move_quietly(materials, day):
    for material in materials:
        material.unannounced["url"] = day


def _notice(rng, words=_BUSY_WORDS):
    return Notice(rng.choice(words), rng.choice(("h1", "h1", "p")), rng.random() < 0.5)


def _some(rng, materials, count):
    return rng.sample(materials, min(count, len(materials)))


def _names(materials):
    names = [material.name for material in materials]
    return " ".join(names) if len(names) <= 16 else f"{len(names)} from {names[0]} to {names[-1]}"
