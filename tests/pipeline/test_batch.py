import json
import os
import shutil
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import psutil
import pytest
from distributed import Client

import clausecheck
from clausecheck.pipeline.batch.jobs import read_jobs
from clausecheck.pipeline.batch.run import run_batch

BUILDINGS = ("a", "b", "c", "d")
LOOPBACK = (
    "--host 127.0.0.1 --no-dashboard --dashboard-address 127.0.0.1:0 --scheduler-file".split()
)


@pytest.fixture(scope="module")
def folder(tmp_path_factory, office, sample_rulebook):
    folder = tmp_path_factory.mktemp("batch") / "Проекты 2025"
    folder.mkdir()
    for name in BUILDINGS:
        shutil.copy(office, folder / f"{name}.{'IFC' if name == 'd' else 'ifc'}")
    shutil.copy(sample_rulebook, folder / "code.json")
    (folder / "jobs.toml").write_text('codes = "code.json"\nmodels = ["*.ifc"]', encoding="utf-8")
    return folder


@pytest.fixture(scope="module")
def local_reports(folder):
    assert not run_batch(folder / "jobs.toml", folder / "local", workers=2).errors
    return reports(folder / "local")


@pytest.fixture
def fresh_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("CLAUSECHECK_CACHE", str(tmp_path / "cache"))


def reports(output):
    return {path.parent.name: path.read_bytes() for path in output.glob("buildings/*/code.json")}


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return found


def start(module, *arguments):
    line = [sys.executable, "-m", module, *map(str, arguments)]
    return psutil.Popen(line, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)


@contextmanager
def dask_cluster(contact, workers=1):
    """The scheduler's address, and the processes by name."""
    options = (*LOOPBACK, contact)
    processes = {"scheduler": start("distributed.cli.dask_scheduler", *options, "--port", 0)}
    try:
        for number in range(1, workers + 1):
            worker = start("distributed.cli.dask_worker", *options, "--nthreads", 1, "--no-nanny")
            processes[f"worker {number}"] = worker
        wait_for(contact.exists)
        with Client(scheduler_file=str(contact)) as client:
            client.wait_for_workers(workers, timeout=120)
            address = client.scheduler.address
        yield address, processes
    finally:
        for process in processes.values():
            if process.poll() is None:
                process.kill()
            process.wait()


def test_a_batch_gives_what_check_gives_and_an_index(folder, local_reports, tmp_path):
    clausecheck.check(
        folder / "a.ifc", folder / "code.json", reports=[tmp_path / "a.json", tmp_path / "a.html"]
    )
    assert sorted(local_reports) == list(BUILDINGS)
    assert (
        json.loads(local_reports["a"])["findings"]
        == json.loads((tmp_path / "a.json").read_bytes())["findings"]
    )
    index = (folder / "local/index.html").read_text(encoding="utf-8")
    assert 'href="buildings/d/code.html"' in index
    rows = (folder / "local/summary.csv").read_text(encoding="utf-8-sig").splitlines()
    assert [row.split(",")[0] for row in rows] == ["building", *BUILDINGS]


def test_a_rerun_redoes_only_what_is_missing_or_changed(folder, local_reports):
    output = folder / "local"
    (output / "buildings/b/code.json").write_text("{", encoding="utf-8")
    kept = (output / "buildings/a/code.json").stat().st_mtime_ns
    run_batch(folder / "jobs.toml", output, workers=1)
    assert reports(output) == local_reports
    assert (output / "buildings/a/code.json").stat().st_mtime_ns == kept


def test_a_bad_file_fails_its_own_jobs_and_leaves_no_stale_report(
    write, office, sample_rulebook, command
):
    whole = office.read_text(encoding="utf-8")
    write("good.ifc", whole), write("bad.ifc", whole)
    jobs = write("jobs.toml", f"codes = ['{sample_rulebook}']\nmodels = '*.ifc'\nformats = 'json'")
    assert command("batch", jobs).returncode == 1
    write("bad.ifc", whole[:5000])
    done = command("batch", jobs)
    assert done.returncode == 2
    assert "bad.ifc" in done.stderr
    assert [p.parent.name for p in jobs.parent.glob("reports/buildings/*/*.json")] == ["good"]
    assert "truncated" in (jobs.parent / "reports/index.html").read_text(encoding="utf-8")


def test_a_dead_worker_fails_one_job(folder, tmp_path, fresh_cache):
    batch = start("clausecheck", "batch", folder / "jobs.toml", "-o", tmp_path, "--jobs", 1)
    wait_for(lambda: list(tmp_path.glob(".work/a.building")))
    next(child for child in batch.children() if "spawn_main" in " ".join(child.cmdline())).kill()
    assert batch.wait(120) == 2
    checks = json.loads((tmp_path / "summary.json").read_bytes())["checks"]
    assert ["worker died" in row["error"] for row in checks if row["error"]] == [True]


def test_after_kill_9_no_worker_is_left_and_a_rerun_finishes(
    folder, local_reports, tmp_path, fresh_cache
):
    batch = start("clausecheck", "batch", folder / "jobs.toml", "-o", tmp_path, "--jobs", 1)
    wait_for(lambda: reports(tmp_path))
    workers = batch.children()
    batch.kill()
    batch.wait()
    wait_for(lambda: all(not w.is_running() or w.status() == psutil.STATUS_ZOMBIE for w in workers))
    measured = (tmp_path / ".work/a.building").stat().st_mtime_ns
    assert reports(tmp_path).items() <= local_reports.items()
    run_batch(folder / "jobs.toml", tmp_path, workers=1)
    assert reports(tmp_path) == local_reports
    assert (tmp_path / ".work/a.building").stat().st_mtime_ns == measured


def test_a_cluster_that_loses_a_worker_gives_the_local_findings(
    folder, local_reports, tmp_path, fresh_cache
):
    output = tmp_path / "out"
    with dask_cluster(tmp_path / "scheduler.json", workers=2) as (address, cluster):
        line = ("batch", folder / "jobs.toml", "-o", output, "--scheduler", address)
        cluster["batch"] = start("clausecheck", *line)
        with Client(address) as client:
            wait_for(
                lambda: list(output.glob("rulebooks/*.json")) and all(client.processing().values())
            )
        cluster["worker 1"].kill()
        assert len(reports(output)) < len(BUILDINGS)
        assert cluster["batch"].wait(180) == 1
    assert reports(output) == local_reports


@pytest.mark.skipif(os.name != "posix", reason="it signals a process group")
@pytest.mark.parametrize("moment", [".work/written.json", "rulebooks/*.json", ".work/*.building"])
def test_ctrl_c_ends_a_batch_quietly(folder, tmp_path, fresh_cache, moment):
    batch = subprocess.Popen(
        [sys.executable, "-m", "clausecheck", "batch", folder / "jobs.toml", "-o", tmp_path],
        stderr=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    wait_for(lambda: list(tmp_path.glob(moment)))
    os.killpg(batch.pid, signal.SIGINT)
    assert (batch.communicate(timeout=120)[1], batch.returncode) == (b"", 130)


def test_a_batch_does_not_wait_for_ever_for_lost_workers(
    folder, tmp_path, fresh_cache, monkeypatch
):
    def lose_the_worker(*_):
        monkeypatch.setattr("clausecheck.pipeline.batch.executors._CONNECT_SECONDS", 1)
        if cluster["worker 1"].poll() is None:
            cluster["worker 1"].kill()

    with dask_cluster(tmp_path / "scheduler.json") as (address, cluster):
        overview = run_batch(folder / "jobs.toml", tmp_path, None, address, lose_the_worker)
    assert overview.exit_status("never") == 2
    assert "all workers were lost" in (tmp_path / "index.html").read_text(encoding="utf-8")


def test_a_lost_scheduler_gives_one_line(command, folder, tmp_path, fresh_cache):
    contact = tmp_path / "scheduler.json"
    with dask_cluster(contact) as (address, cluster), ThreadPoolExecutor() as threads:
        line = ("batch", folder / "jobs.toml", "-o", tmp_path, "--scheduler", address)
        batch = threads.submit(command, *line)
        wait_for((tmp_path / ".work/written.json").exists)
        cluster["scheduler"].kill()
        done = batch.result()
    assert (done.returncode, len(done.stderr.splitlines())) == (2, 1)
    assert f"{address}: the scheduler was lost" in done.stderr


def test_files_of_one_name_get_reports_of_their_own(write):
    for name in ("2018/code.pdf", "2021/code.pdf", "a/model.ifc", "b/Model.ifc"):
        write(name, "")
    jobs = read_jobs(write("jobs.toml", "\ufeffcodes = '*\\code.pdf'\r\nmodels = '**/*.ifc'\r\n"))
    assert list(jobs.codes.values()) == ["2018-code", "2021-code"]
    assert [site.name for site in jobs.sites] == ["a-model", "b-Model"]


@pytest.mark.parametrize(
    ("jobs", "cause"),
    [
        ('codes = "*.pdf"', "matches no file"),
        ('models = "a.ifc"', "names no code"),
        ('codes = "codes\\new.pdf"', "Windows path"),
        ('code = "a.pdf"', "code: is no setting"),
    ],
)
def test_a_faulty_jobs_file_is_refused(write, jobs, cause):
    with pytest.raises(clausecheck.InputError, match=cause):
        read_jobs(write("jobs.toml", jobs))
