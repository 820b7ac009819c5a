"""The disk cache, on a toy package so that a cold start is quick."""

import os
import shutil

import pytest
from filelock import FileLock

from moondog.compiler import cache
from tests.support import processes

COMPILING = "moondog: compiling toy"
ANSWER = "import toy; print(toy.load().answer(4))"
FILES = {
    "toy/__init__.py": """
from moondog.compiler import Unit, cpu
from moondog.compiler.records import Array, Record, UInt8
from toy.rules.bonus import bonus

unit = Unit("toy")
load = lambda: cpu.load(unit)

class Box(Record):
    byte: UInt8

@unit.kernel()
def answer(number: int) -> int:
    return 10 * number + bonus()

@unit.kernel()
def put(box: Box, number: int) -> None:
    box.byte = number
""",
    "toy/rules/__init__.py": "",
    "toy/sums.py": "EXTRA = 0",
    "toy/rules/bonus.py": """
from moondog.compiler import rule
from toy import sums

@rule
def bonus() -> int:
    return 2 + sums.EXTRA
""",
    "children.py": """
import multiprocessing
import toy

def ask(number):
    return toy.load().answer(number)

if __name__ == "__main__":
    print(ask(1))
    for method in ("fork", "spawn"):
        with multiprocessing.get_context(method).Pool(1) as pool:
            print(pool.apply_async(ask, [2]).get(300))
""",
}


class Toy:
    def __init__(self, folder):
        self.folder, self.cache = folder, folder / "cache"

    def write(self):
        for path, text in FILES.items():
            (self.folder / path).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / path).write_text(text)
        return self

    def start(self, arguments=("-c", ANSWER), **environment):
        # Python's own cache would miss an edit of the same length within the same second.
        settings = {"MOONDOG_CACHE_DIR": self.cache, "PYTHONDONTWRITEBYTECODE": 1, "NUMBA_BOUNDSCHECK": 0} | environment
        return processes.start(*arguments, cwd=self.folder, **settings)

    def run(self, *arguments, **environment):
        """What it printed, and how often it said that it was compiling."""
        out, err = processes.finish(self.start(*arguments, **environment))
        assert all(line.startswith(COMPILING) for line in err.splitlines()), err
        return out, err.count(COMPILING)


@pytest.fixture(scope="module")
def first_run(tmp_path_factory):
    toy = Toy(tmp_path_factory.mktemp("first")).write()
    return toy, toy.run()


@pytest.fixture
def warm(first_run, tmp_path):
    return Toy(shutil.copytree(first_run[0].folder, tmp_path / "copy"))


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("MOONDOG_CACHE_DIR", str(tmp_path))
    return tmp_path / "unit"


def test_a_cold_start_says_that_it_compiles_and_a_warm_one_is_silent(first_run, warm):
    assert first_run[1] == ("42", 1)
    assert warm.run() == ("42", 0)


@pytest.mark.parametrize(("file", "old", "new"), [("rules/bonus", "return 2", "return 7"), ("sums", "0", "5")])
def test_an_edit_to_a_rule_or_a_constant_in_another_file_takes_effect(warm, file, old, new):
    path = warm.folder / f"toy/{file}.py"
    before = path.stat()
    path.write_text(path.read_text().replace(old, new))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert warm.run() == ("47", 1)


def test_the_checked_build_is_not_run_for_the_fast_one(warm):
    code = "import toy; box = toy.Box(); toy.load().put(box, 257); print(box.byte)"
    assert "byte overflows" in warm.start(["-c", code], NUMBA_BOUNDSCHECK=1).communicate()[1]
    assert warm.run(["-c", code]) == ("1", 0)
    assert len(list(warm.cache.glob("toy/*.bin"))) == 2


@pytest.mark.parametrize("setting", [{"NUMBA_OPT": 0}, {"NUMBA_CPU_NAME": "generic"}])
def test_a_build_with_other_settings_is_kept_apart(warm, setting):
    assert warm.run(**setting) == ("42", 1)
    assert len(list(warm.cache.glob("toy/*.bin"))) == 2


def test_a_process_says_that_it_waits_for_another_and_does_not_wait_for_ever(folder, monkeypatch, capsys):
    monkeypatch.setattr(cache, "PATIENCE", 0.1)
    folder.mkdir()
    with FileLock(folder / "lock"):
        assert cache.fetch("unit", "key", lambda: b"built") == b"built"
    assert "for another process, which is compiling unit" in capsys.readouterr().err


def test_eight_processes_starting_cold_all_work_and_one_compiles(tmp_path):
    toy = Toy(tmp_path).write()
    outs, errs = zip(*map(processes.finish, [toy.start() for _ in range(8)]), strict=True)
    assert outs == ("42",) * 8
    assert "".join(errs).count(COMPILING) == 1


def test_without_a_writable_folder_it_compiles_and_runs(warm):
    assert warm.run(MOONDOG_CACHE_DIR=warm.folder / "children.py" / "cache") == ("42", 1)


def test_children_forked_or_spawned_after_warm_up_compile_nothing(warm):
    assert warm.run(["children.py"]) == ("12\n22\n22", 0)


@pytest.mark.parametrize(
    "damage",
    [lambda data: b"", lambda data: data[:-1], lambda data: data[:-1] + b"?", lambda data: bytes(len(data))],
    ids=["empty", "cut short", "one byte", "zeros"],
)
def test_a_damaged_file_is_built_again_and_replaced(folder, damage):
    cache.fetch("unit", "key", lambda: b"first")
    (path,) = folder.glob("*.bin")
    path.write_bytes(damage(path.read_bytes()))
    assert cache.fetch("unit", "key", lambda: b"second") == b"second"
    assert cache.fetch("unit", "key", lambda: b"third") == b"second"


def test_a_failed_build_stores_nothing_and_holds_no_lock(folder):
    with pytest.raises(ZeroDivisionError):
        cache.fetch("unit", "key", lambda: 1 // 0)
    assert cache.fetch("unit", "key", lambda: b"built") == b"built"


def test_old_versions_do_not_pile_up_but_one_in_use_stays(folder):
    cache.fetch("unit", "in use", lambda: b"kept")
    for version in range(12):
        for path in folder.glob("*.bin"):  # a minute passes
            os.utime(path, (path.stat().st_mtime - 60,) * 2)
        assert cache.fetch("unit", "in use", lambda: b"lost") == b"kept"
        cache.fetch("unit", version, lambda: b"new")
    assert len([path for path in folder.iterdir() if path.name != "lock"]) == cache.VERSIONS_KEPT
    assert cache.fetch("unit", 11, lambda: b"lost") == b"new"


def test_a_cache_serves_another_build_of_python_with_no_numba(warm):
    elsewhere = "import sys; sys.version += ' (another build)'; sys.modules['numba'] = None; "
    assert warm.run(["-c", elsewhere + ANSWER]) == ("42", 0)
    assert warm.run(["-c", elsewhere + ANSWER], NUMBA_CPU_NAME="generic") == ("42", 1)
