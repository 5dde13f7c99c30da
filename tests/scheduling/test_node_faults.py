import json
import threading

import pytest
from servers import Answer

from coursecrawl.scheduling import workers
from coursecrawl.scheduling.workers import NoWorker, ScrapydNodes


@pytest.fixture
def head(make_home):
    return make_home("head", "postgresql")


@pytest.mark.parametrize(
    ("answer", "fault"),
    [
        (Answer("", 401), "it refuses the name or password"),
        (json.dumps({"status": "error", "message": "the disk is full"}), "the disk is full"),
        ("<h1>It works!</h1>", "it does not answer like scrapyd"),
        ("[]", "it does not answer like scrapyd"),
        (json.dumps({"status": "ok"}), "it does not answer like scrapyd"),
    ],
)
def test_a_fault_is_logged_once_and_without_the_password(head, server, caplog, answer, fault):
    server.pages["/daemonstatus.json"] = answer
    nodes = ScrapydNodes(head, [f"http://head:n0de-secret@{server.host}/"])
    for _ in range(2):
        with pytest.raises(NoWorker):
            nodes.start("demo", "demo", 0)
    assert caplog.messages == [f"The node {server.url} cannot be used: {fault}."]


def test_a_node_that_hangs_does_not_stall_the_schedule(head, serve, monkeypatch):
    monkeypatch.setattr(workers, "NODE_TIMEOUT", 1)
    hanging, busy, test_over = serve(), serve(), threading.Event()
    for node, jobs in ((hanging, 0), (busy, 5)):
        node.pages["/daemonstatus.json"] = json.dumps({"status": "ok", "pending": jobs, "running": 0})
    scheduled = busy.pages["/schedule.json"] = json.dumps({"status": "ok", "jobid": "a"})
    hanging.pages["/schedule.json"] = lambda asked: (test_over.wait(20), scheduled)[1]
    assert ScrapydNodes(head, [hanging.url, busy.url]).start("demo", "demo", 0).place == busy.url
    test_over.set()
