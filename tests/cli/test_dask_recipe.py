import runpy
import sys
from pathlib import Path

import pytest
from builders import ROOT
from dask.distributed import Client, LocalCluster
from enumeration import enumerate_marginals

import propagen

EXAMPLES = ROOT / "examples"


def test_workers_score_with_the_generated_file_alone(cli):
    cli("generate pump.bif -o out/pump_for_workers.py --backend numpy")
    header, *rows = (EXAMPLES / "pump_cases.csv").read_text().splitlines()
    for number, row in enumerate(rows):
        Path(f"part-{number}.csv").write_text(f"{header}\n{row}\n")
    recipe = runpy.run_path(str(EXAMPLES / "score_on_dask.py"))
    settings = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": None}
    with (
        LocalCluster(host="127.0.0.1", **settings) as cluster,
        Client(cluster) as client,
    ):
        cases = recipe["read_cases"](str(Path.cwd() / "part-*.csv"))
        module = Path("out/pump_for_workers.py")
        scored = recipe["score_on_dask"](client, module, cases, ["Bearing"]).compute()
        imported = client.run(lambda: {"propagen", module.stem} & sys.modules.keys())
    assert cases.npartitions == len(scored) == len(rows)
    assert list(imported.values()) == [{module.stem}] * 2

    network = propagen.read("pump.bif")
    defaults = {name: p.value for name, p in network.parameters.items()}
    for row in scored.to_dict("records"):
        evidence = {name: row[name] for name in header.split(",")[1:-1] if row[name]}
        marginals = enumerate_marginals(network, evidence, defaults)[1]
        assert row["P(Bearing=worn)"] == pytest.approx(marginals["Bearing"]["worn"])
