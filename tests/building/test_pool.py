import os
import time

from finatlas.loader.pool import Lost, run_jobs


def test_a_crash_or_a_hang_costs_only_its_own_job(monkeypatch):
    def work(job):
        if job == "crash":
            os._exit(3)
        time.sleep(600 if job == "hang" else 0)
        return job.upper()

    monkeypatch.setenv("FINATLAS_TIME_LIMIT", "2")
    results = dict(run_jobs(work, ["a", "crash", "b", "hang", "c"]))
    assert results == {"a": "A", "b": "B", "c": "C", "crash": Lost(2), "hang": Lost(2)}
