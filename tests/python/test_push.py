"""The pre-push hook, against a real bare repository."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from support import SECRET, hardrail


def git(*args, check=True):
    return subprocess.run(["git", *args], capture_output=True, text=True, check=check)


def commit(name, content, message="Change"):
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    git("add", "--all")
    git("commit", "--message", message)


def is_blocked(*refs):
    before, pushed = git("ls-remote", "origin").stdout, git("push", "origin", *refs, check=False)
    assert SECRET not in pushed.stdout + pushed.stderr
    assert (git("ls-remote", "origin").stdout == before) == (pushed.returncode != 0)
    return pushed.returncode != 0


@pytest.fixture(autouse=True)
def _repository(tmp_path, monkeypatch):
    (tmp_path / "config").write_text("[user]\nname = test\nemail = test@example.com\n[init]\ndefaultBranch = main\n")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "config"))
    monkeypatch.setenv("GIT_CONFIG_SYSTEM", os.devnull)
    git("init", "--bare", "remote.git")
    git("clone", "remote.git", "work")
    monkeypatch.chdir("work")
    hardrail("hook", "install", expect=0)
    commit("readme", "Hello")
    assert not is_blocked("main")


def test_a_secret_added_and_then_removed():
    commit("a", SECRET)
    commit("a", "gone")
    assert is_blocked("main")


def test_a_secret_added_only_in_a_merge():
    git("switch", "--create", "side")
    commit("a", "side")
    git("switch", "main")
    commit("b", "main")
    git("merge", "--no-commit", "side")
    commit("c", SECRET)
    assert is_blocked("main")


def test_a_new_branch_that_is_not_checked_out():
    git("switch", "--create", "side")
    commit("a", SECRET)
    git("switch", "main")
    assert is_blocked("side")


@pytest.mark.parametrize(
    ("name", "content"),
    [("a", SECRET.encode("utf-16")), ("a", SECRET.encode("utf-16-le")), ("a", f"\0 {SECRET}"), ("yarn.lock", SECRET)],
    ids=["UTF-16", "UTF-16 with no mark", "NUL", "lock file"],
)
def test_files_that_other_scanners_skip(name, content):
    commit(name, content)
    assert is_blocked("main")


def test_messages_of_commits_and_tags():
    git("tag", "v1", "--message", SECRET)
    assert is_blocked("v1")
    commit("a", "clean", message=f"Use {SECRET}")
    assert is_blocked("main")


def test_a_clean_branch_and_a_deletion_pass_while_the_checkout_holds_a_secret():
    git("branch", "clean")
    commit("a", SECRET)
    assert not is_blocked("clean")
    assert not is_blocked("--delete", "clean")


def test_a_git_error_blocks():
    hardrail("hook", "pre-push", "origin", stdin=f"refs/heads/a {'1' * 40} refs/heads/a {'0' * 40}\n", expect=2)


def test_install_honours_the_hooks_path_and_never_overwrites():
    git("config", "core.hooksPath", "own hooks")
    hardrail("hook", "install", expect=0)
    commit("a", SECRET)
    assert is_blocked("main")
    Path("own hooks/pre-push").write_text("#!/bin/sh\n")
    hardrail("hook", "install", expect=2)
    assert Path("own hooks/pre-push").read_text() == "#!/bin/sh\n"


def test_history_that_only_another_remote_has_seen():
    commit("a", SECRET)
    git("push", "--no-verify", "origin", "main")
    git("init", "--bare", "../public.git")
    git("remote", "set-url", "origin", "../public.git")
    assert is_blocked("main")


def test_the_advice_for_an_existing_hook_passes_standard_input_on(monkeypatch):
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    hook = Path(".git/hooks/pre-push")
    hook.write_text("#!/bin/sh\ncat > ../refs\n")
    advice = hardrail("hook", "install", expect=2).err.splitlines()[-1]
    hook.write_text(f"#!/bin/sh\n{advice}\ncat > ../refs\n")
    commit("a", "clean")
    assert not is_blocked("main")
    assert Path("../refs").read_text().startswith("refs/heads/main ")
    commit("a", SECRET)
    assert is_blocked("main")
