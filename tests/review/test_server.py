import json
import socket
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest

from adasre.core.errors import AdasreError
from adasre.review import serve
from adasre.runs.answers.log import read_log
from tests.outputs.runs import founded, result, write_run

ADA = founded("Ada", "Acme")
YES = {"relation": "founder", "key": str(ADA.key), "label": "yes"}


@pytest.fixture
def run(tmp_path):
    return write_run(tmp_path, result("founder", [ADA]))


def send(address, path, body=None, **headers):
    connection = HTTPConnection(urlsplit(address).netloc)
    headers = {"Content-Type": "application/json", **{name.replace("_", "-"): value for name, value in headers.items()}}
    connection.request("GET" if body is None else "POST", path, None if body is None else json.dumps(body), headers)
    response = connection.getresponse()
    return response.status, response.read().decode(), response.headers


def test_only_the_page_itself_can_read_or_post(run, start_review):
    address = start_review(run)[1]
    home = urlsplit(address).path
    assert urlsplit(address).hostname == "127.0.0.1"
    assert "Ada" in send(address, f"{home}state", {})[1]

    for path, headers in [
        ("/", {}),
        ("/guess/", {}),
        (home, {"Origin": "https://example.com"}),
        (home, {"Origin": "http://127.0.0.1:1"}),
        (home, {"Host": "example.com"}),
        (home, {"Host": "localhost.example.com"}),
    ]:
        assert send(address, path, **headers)[0] == 403
        assert send(address, f"{path}state", {}, **headers)[0] == 403
        assert send(address, f"{path}answer", YES, **headers)[0] == 403
    assert send(address, f"{home}answer", YES, Content_Type="text/plain")[0] == 403
    assert send(address, f"{home}answer", {**YES, "key": "1"})[0] == 409
    assert read_log(run) == []
    assert "frame-ancestors 'none'" in send(address, home)[2]["Content-Security-Policy"]

    assert send(address, f"{home}answer", YES, Origin=address.removesuffix(home))[0] == 200
    assert [answer.instance.key for answer in read_log(run)] == [ADA.key]


def test_an_answer_that_cannot_be_saved_is_not_confirmed(run, start_review):
    address = start_review(run)[1]
    home = urlsplit(address).path
    send(address, f"{home}state", {})
    (run / "answers.jsonl").mkdir()

    status, message, _ = send(address, f"{home}answer", YES)

    assert status == 409 and "answers.jsonl" in message


def test_a_port_in_use_and_a_folder_that_is_no_run_are_named(run):
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(AdasreError, match="Leave out --port"):
        serve(run, print, port=taken.getsockname()[1])
    with pytest.raises(AdasreError, match="is not a finished run"):
        serve(run / "extractors", print)
