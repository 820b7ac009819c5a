import os

import pytest

from tests.support.processes import run

pytestmark = pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")

FORKING = """
    import os, signal, threading
    import moondog, moondog_agents

    batch = moondog.load("space_dogsbody").new_batch(4096, seed=0, threads=2)
    agent, stop = moondog_agents.make("random", batch.game), threading.Event()

    def step():
        while not stop.is_set():
            batch.step(agent.act_batch(batch))

    batch.reset()
    threading.Thread(target=step).start()
    for _ in range(10):
        if (child := os.fork()) == 0:
            signal.alarm(60)
            whole = len({batch.state(row)._record.decisions for row in range(0, 4096, 64)}) == 1
            batch.step(agent.act_batch(batch))
            os._exit(0 if whole else 1)
        print(os.waitpid(child, 0)[1])
    stop.set()
"""


def test_a_child_forked_while_a_thread_steps_a_batch_gets_it_whole_and_can_step_it():
    assert run(FORKING)[0].split() == ["0"] * 10


def test_a_child_forked_while_a_thread_compiles_can_use_what_was_compiled(tmp_path):
    code = """
        import os, signal, threading, time
        from moondog import locks
        from moondog.compiler import Unit, cpu

        unit = Unit("seven")

        @unit.kernel()
        def seven() -> int:
            return 7

        threading.Thread(target=cpu.load, args=[unit]).start()
        while locks.compiling.acquire(blocking=False):
            locks.compiling.release()
            time.sleep(0.001)
        if (child := os.fork()) == 0:
            signal.alarm(120)
            os._exit(cpu.load(unit).seven() - 7)
        print(os.waitpid(child, 0)[1])
    """
    assert run(code, MOONDOG_CACHE_DIR=tmp_path)[0] == "0"
