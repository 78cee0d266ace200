import asyncio
import re

import pytest
from inspect_ai.tool import ToolDef, ToolError

from builtbench_inspect.sandbox import calculator
from builtbench_inspect.sandbox.calculator import MAX_OUTPUT_CHARS, run_python


@pytest.fixture(autouse=True)
def _short_time_limit(monkeypatch):
    monkeypatch.setattr(calculator, "MAX_SECONDS", 1)


def run(code):
    return asyncio.run(run_python(code))


@pytest.mark.parametrize(
    ("code", "output"),
    [
        ("6 * 7", "42\n"),
        ("import math\nprint('é', math.sqrt(4)); 1, 2  # both", "é 2.0\n(1, 2)\n"),
        ("x = 2\r\n(x\r\n + 1)\r\n", "3\n"),
        ("(1 + 2) * 3", "9\n"),
        ("print(f'{1234.5:,.2f}')", "1,234.50\n"),
        ("for i in range(2):\n    print(i)", "0\n1\n"),
        ("x = 1", "Nothing was printed."),
        ("", "Nothing was printed."),
    ],
)
def test_it_returns_what_is_printed_and_the_last_value(code, output):
    assert run(code) == output


def test_the_description_is_true_of_the_modules():
    present, absent = re.search(
        r"it has (.*), but no (.*?), and no", ToolDef(calculator.calculator()).description
    ).groups()
    for module in re.split(", | and ", present):
        assert run(f"import {module}\n1") == "1\n"
    for module in absent.split(" or "):
        with pytest.raises(ToolError, match="ModuleNotFoundError"):
            run(f"import {module}")


def test_nothing_is_kept_between_calls():
    run("kept = 1")
    with pytest.raises(ToolError, match="NameError"):
        run("kept")


def test_files_environment_and_network_are_out_of_reach(tmp_path, monkeypatch):
    secret, made = tmp_path / "secret.txt", tmp_path / "made.txt"
    secret.write_text("canary")
    monkeypatch.setenv("BUILTBENCH_TEST_SECRET", "canary")
    for code in (
        f"open({str(secret)!r}).read()",
        f"from pathlib import Path\nPath({str(secret)!r}).read_text()",
        f"open({str(made)!r}, 'w').write('x')",
        "import os\nos.environ['BUILTBENCH_TEST_SECRET']",
        "import os\nos.getenv('BUILTBENCH_TEST_SECRET')",
        "import socket",
        "import subprocess",
    ):
        with pytest.raises(ToolError) as error:
            run(code)
        assert "canary" not in error.value.message
    assert not made.exists()


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("print('so far')\n1 / 0", "so far(?s:.*)ZeroDivisionError"),
        ("2 +", "SyntaxError"),
        ("while True: pass", "[Tt]imeout"),
        ("while True: print('x' * 999)", "[Tt]imeout"),
        ("import time\ntime.sleep(3600)", "sleep limit"),
        ("'x' * 10**10", "Memory"),
        ("10 ** 10 ** 9", "Memory"),
        ("a = [1]\nfor _ in range(60): a = [a, a]\na", "Memory|[Tt]imeout"),
        ("def f(): f()\nf()", "Recursion"),
        ("raise SystemExit", "SystemExit"),
        ("raise ValueError('x' * 10**6)", "ValueError"),
        ("'\ud800'", "not valid text"),
        ("1\0", "null"),
        pytest.param("(" * 9000, "nested", id="brackets"),
        pytest.param("-" * 9000 + "1", "nested", id="signs"),
        pytest.param("1;" * 20_000, "longer than", id="long"),
    ],
)
def test_a_failure_goes_back_to_the_model_briefly(code, cause):
    with pytest.raises(ToolError, match=cause) as error:
        run(code)
    assert len(error.value.message) <= MAX_OUTPUT_CHARS


def test_long_output_is_cut_and_says_so():
    output = run("list(range(100_000))")
    assert len(output) < MAX_OUTPUT_CHARS + 50
    assert "was cut" in output


def test_endless_snippets_do_not_hold_up_another():
    async def race():
        endless = [asyncio.create_task(run_python("while True: pass")) for _ in range(4)]
        await asyncio.sleep(0)
        quick = await run_python("1 + 1")
        finished = [task.done() for task in endless]
        for task in endless:
            task.cancel()
        await asyncio.gather(*endless, return_exceptions=True)
        return quick, finished

    assert asyncio.run(race()) == ("2\n", [False] * 4)
