import http.client
import itertools
import json
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlencode, urlsplit

import pytest
from builders import ROOT
from enumeration import enumerate_marginals

import propagen

APP = ROOT / "examples" / "service" / "app.py"
# No site-packages and no PYTHONPATH: the standard library and the script's folder.
BARE_PYTHON = [sys.executable, "-E", "-S"]


@pytest.fixture
def ask(cli):
    cli("generate asia.bif -o asia.py")
    shutil.copy(APP, "app.py")
    probe = [*BARE_PYTHON, "-c", "import propagen"]
    assert subprocess.run(probe, capture_output=True, check=False).returncode
    with subprocess.Popen(
        [*BARE_PYTHON, "app.py", "0"],
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        text=True,
    ) as server:

        def get(evidence):
            connection = http.client.HTTPConnection("127.0.0.1", port, timeout=60)
            connection.request("GET", f"/diagnosis?{urlencode(evidence)}")
            with connection.getresponse() as response:
                return response.status, json.load(response)

        try:
            port = urlsplit(server.stdout.readline()).port
            assert port, "the service did not start"
            yield get
        finally:
            server.terminate()


def test_concurrent_requests_get_their_own_answers(ask):
    names = ["smoke", "xray", "dysp"]
    cases = [dict(zip(names, s)) for s in itertools.product(["yes", "no"], repeat=3)]
    network = propagen.read("asia.bif")
    expected = [enumerate_marginals(network, case)[1] for case in cases]
    with ThreadPoolExecutor(16) as pool:
        answers = list(pool.map(ask, cases * 20))
    for (status, answer), marginals in zip(answers, expected * 20, strict=True):
        assert status == 200
        assert answer == {
            n: pytest.approx(marginals[n]) for n in ("tub", "lung", "bronc")
        }


def test_bad_requests_are_explained(ask):
    status, answer = ask({"smoke": "often"})
    assert status == 400 and "'often'" in answer["error"]
    assert ask({"tub": "yes", "either": "no"})[0] == 422
