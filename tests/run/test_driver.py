import threading

import minebatch as mb


def test_brief_work_needs_a_thread_only_the_first_time_and_other_work_always(monkeypatch):
    boards, started, start = mb.deal("7x6", 5, n=3), [], threading.Thread.start
    monkeypatch.setattr(threading.Thread, "start", lambda thread: started.append(thread) or start(thread))

    def needs_a_thread(**settings):
        started.clear()
        assert len(mb.play(boards, guess="random", threads=1, **settings)) == 3
        return bool(started)

    assert [needs_a_thread(budget=budget) for budget in (999, 999, 10**9, 10**9)] == [True, False, True, True]
