import itertools
from urllib.parse import parse_qsl

import pytest
from commands import coursecrawl, crawl
from kejian import links, stored, write_rule
from recipes import use_recipe
from servers import Answer, redirect

PASSWORD = "correct&horse 9"
FORM = """<form action=/search><input name=q></form><form action={action} method=post><input type=hidden name=token value=t0k>
<input name=username><input type=password name=password>{extra}<button name=go value=1>登录</button></form>"""


class Members:
    """A site whose sessions each last for some number of pages."""

    def __init__(self, server, lifetime=100, bounces=False):
        self.logins, self.sessions, self.lifetime, self.bounces = 0, {}, lifetime, bounces
        server.pages["/login"] = FORM.format(action="/session", extra="")
        server.pages |= {"/session": self.log_in, "/robots.txt": "User-agent: *\nDisallow: /login"}
        server.fallback = self.page

    def log_in(self, asked):
        if dict(parse_qsl(asked.body.decode())) != {
            "token": "t0k",
            "username": "王老师",
            "password": PASSWORD,
            "go": "1",
        }:
            return FORM.format(action="/session", extra="密码错误")
        self.logins += 1
        self.sessions[f"s={self.logins}"] = itertools.count()
        return Answer("欢迎", 200, {"Set-Cookie": f"s={self.logins}"})

    def page(self, asked):
        session = self.sessions.get(asked.headers["Cookie"])
        if session is None or next(session) >= self.lifetime:
            return redirect("/login") if self.bounces else "<title>请先登录</title>"
        return f"<title>课件{asked.path}</title><a href=/logout>退出</a>" + links(*(f"/{n}.html" for n in range(6)))


@pytest.fixture(autouse=True)
def password(monkeypatch):
    monkeypatch.setenv("COURSECRAWL_SECRET_KEJIAN", PASSWORD)


@pytest.mark.parametrize("bounces", [False, True])
def test_a_form_login_is_renewed_when_it_expires(server, home, bounces):
    site = Members(server, lifetime=5, bounces=bounces)
    use_recipe("Login with a form", home, server)
    crawl()
    assert [resource.title for resource in stored()] == [f"课件/{n}.html" for n in range(6)] and site.logins == 2
    assert coursecrawl("check", "demo", f"{server.url}/1.html", "--json").records[0]["title"] == "课件/1.html"


def test_a_wrong_password_is_tried_twice_and_fails_the_run(server, home, monkeypatch):
    Members(server)
    use_recipe("Login with a form", home, server)
    monkeypatch.setenv("COURSECRAWL_SECRET_KEJIAN", "wrong password")
    message = crawl(code=1).err
    assert "Check the account" in message and "wrong password" not in message
    assert server.take_paths().count("/session") == 2 and stored() == []
    monkeypatch.delenv("COURSECRAWL_SECRET_KEJIAN")
    assert "COURSECRAWL_SECRET_KEJIAN, which is not set" in crawl(code=1).err


def test_a_password_goes_to_no_other_host_and_past_no_captcha(server, serve, home):
    other = serve()
    Members(server)
    use_recipe("Login with a form", home, server, hosts=[other.host])
    server.pages["/session"] = redirect(f"{other.url}/session", 307)
    assert "another host" in crawl(code=1).err
    server.pages["/login"] = FORM.format(action=f"{other.url}/session", extra="")
    assert "another host" in crawl(code=1).err
    server.pages["/login"] = FORM.format(action="/session", extra="验证码<input name=vdcode>")
    assert "captcha" in crawl(code=1).err
    assert other.log == []


def test_a_cookie_and_a_header_stay_on_their_host_and_out_of_all_that_is_kept(server, serve, home, monkeypatch):
    monkeypatch.setenv("COURSECRAWL_SECRET_COOKIE", "sid=cookie-secret; theme=dark")
    monkeypatch.setenv("COURSECRAWL_SECRET_TOKEN", "token-secret")
    other, valid = serve(), ["Bearer token-secret"]

    def page(asked):
        if asked.headers["X-Token"] not in valid or "sid=cookie-secret" not in asked.headers["Cookie"]:
            return Answer("", 401)
        echo = "<meta name=description content='cookie-secret /get?t=token-secret'>"
        return f"<title>课件</title>{echo}<a class=logout></a>" + links("/1.html", "/2.html", f"{other.url}/4.html")

    server.fallback, other.fallback = page, lambda asked: f"<title>别处{asked.path}</title>"
    server.pages["/2.html"] = redirect(f"{other.url}/3.html")
    use_recipe("Login with a cookie or a header", home, server, hosts=[other.host])
    log = crawl(settings=["LOG_LEVEL=DEBUG", "LOG_LEVELS={}"]).err
    assert len(stored()) == 3 and "Crawled (200)" in log
    everything = log + repr([dict(asked.headers) for asked in other.log]) + coursecrawl("export").out
    everything += "".join(file.read_bytes().decode("latin-1") for file in home.path.rglob("*") if file.is_file())
    assert "cookie-secret" not in everything and "token-secret" not in everything
    valid.clear()
    assert "Renew the secret" in crawl(code=1).err


def test_an_https_sites_cookie_and_header_are_not_sent_over_http(https_server, home, monkeypatch):
    monkeypatch.setenv("COURSECRAWL_SECRET_COOKIE", "sid=cookie-secret")
    monkeypatch.setenv("COURSECRAWL_SECRET_TOKEN", "token-secret")
    server, plain = https_server, f"http://{https_server.host}"
    server.fallback = lambda asked: (
        f"<title>课件{asked.path}</title><a class=logout></a>" + links("/1.html", "/2.html", f"{plain}/4.html")
    )
    server.pages["/2.html"] = redirect(f"{plain}/3.html")
    use_recipe("Login with a cookie or a header", home, server)
    crawl()
    sent = {asked.path: (asked.is_encrypted, asked.headers["Cookie"], asked.headers["X-Token"]) for asked in server.log}
    assert sent["/1.html"] == sent["/2.html"] == (True, "sid=cookie-secret", "Bearer token-secret")
    assert sent["/3.html"] == sent["/4.html"] == (False, None, None)


def test_an_https_sites_form_may_not_send_the_password_over_http(https_server, home):
    site = Members(https_server)
    use_recipe("Login with a form", home, https_server)
    crawl()
    https_server.pages["/login"] = FORM.format(action=f"http://{https_server.host}/session", extra="")
    assert "unencrypted" in crawl(code=1).err
    assert site.logins == 1 and all(asked.is_encrypted for asked in https_server.log)


def test_a_redirect_may_not_send_the_password_over_http(https_server, home):
    Members(https_server)
    https_server.pages["/session"] = redirect(f"http://{https_server.host}/again", 307)
    use_recipe("Login with a form", home, https_server)
    assert "unencrypted" in crawl(code=1).err
    assert all(asked.is_encrypted for asked in https_server.log)


def test_a_rule_reads_only_secrets_and_holds_none(home):
    for value in ("$HOME", "sid=literal"):
        write_rule(home, start_urls="https://a.invalid/", links={"item": "x"}, login={"cookie": value})
        assert "$COURSECRAWL_SECRET_NAME" in coursecrawl("check", "demo", code=1).err


@pytest.mark.parametrize(
    "answer",
    [Answer("<div class=cf-turnstile>", 403), Answer("<title>Just a moment...</title>"), Answer("请输入验证码")],
)
def test_a_block_is_named(site, server, answer):
    server.pages["/"] = answer
    assert "does not solve or avoid" in crawl(code=1).err
