from runs import QUICK, run_snakemake

import gogi

CONFIG = QUICK | {"cleaning": {"run": ["B1234"]}, "similarity": {"datasets": []}}


def test_only_a_full_run_is_saved_and_a_new_name_reruns_no_job(tmp_path):
    first = run_snakemake(tmp_path, config=CONFIG)
    assert first.status == 0, first.output
    (saved,) = gogi.list_runs(tmp_path / "results")
    assert f"Saved as run {saved.name}." in first.output
    assert (saved.directory / "report.html").read_bytes() == (tmp_path / "results/report.html").read_bytes()

    named_config = CONFIG | {"run_name": "baseline"}
    for arguments in (["--dry-run"], ["results/report.html"]):
        assert run_snakemake(tmp_path, *arguments, config=named_config).status == 0
        assert not (tmp_path / "results/runs/baseline").exists()

    named = run_snakemake(tmp_path, config=named_config)
    assert (named.status, named.job_logs) == (0, {})
    assert "Saved as run baseline." in named.output
    comparison = gogi.compare_runs(saved.name, "baseline", results=tmp_path / "results")
    assert (comparison.changes, comparison.scores["verdict"].tolist()) == ([], ["same scores"])
