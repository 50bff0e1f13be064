"""The command, when a standard stream is closed or nobody reads it."""

import os
import subprocess

import pytest
from support.command import COMMAND

import redraft

BRIEF = "Describe tea in under 9 words."


def run(redirection, *arguments, **streams):
    command = ["sh", "-c", f'exec "$@" {redirection}', "sh", *COMMAND, *map(str, arguments)]
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | streams
    return subprocess.run(command, encoding="utf-8", timeout=600, **streams)


@pytest.mark.parametrize("redirection", ["2>&-", "2>/dev/full"])
def test_without_standard_error_the_output_is_the_text_alone(fake_server, redirection):
    done = run(redirection, "write", BRIEF, *fake_server(writer=["Tea is old."]).flags)
    assert (done.returncode, done.stdout) == (0, "Tea is old.\n")


def test_an_error_keeps_its_status_and_stays_out_of_the_output():
    done = run("2>&-", "show", "no-such-run")
    assert (done.returncode, done.stdout) == (2, "")


@pytest.mark.parametrize("redirection", ["", "<&- >&- 2>&-"])
def test_the_file_is_written_though_the_reader_has_left(fake_server, tmp_path, redirection):
    reading, writing = os.pipe()
    os.close(reading)
    flags, file = fake_server(writer=["Tea is old."]).flags, tmp_path / "tea.md"
    with os.fdopen(writing, "w") as pipe:
        done = run(redirection, "write", BRIEF, "-o", file, *flags, stderr=pipe)
    assert (done.returncode, file.read_text()) == (0, "Tea is old.\n")


def test_a_closed_standard_output_is_told_and_the_text_is_kept(fake_server):
    done = run(">&-", "write", BRIEF, "--quiet", *fake_server(writer=["Tea is old."]).flags)
    (kept,) = redraft.list_runs()
    assert (done.returncode, kept.passed) == (2, True)
    assert done.stderr == (
        "redraft: Standard output is closed. Leave it open, or name a file with -o. "
        f"The text is kept: redraft show {kept.run_id}\n"
    )
