"""Serves a short experiment until enough people have finished, and sets them beside a network."""

import argparse
import time

import trompe

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--people", type=int, default=3)
parser.add_argument("--port", type=int, default=8000)
arguments = parser.parse_args()

lengths = {"length": [200, 280, 360]}
design = {"questions": [], "blocks": [{"figure": "muller-lyer", "levels": lengths}]}
experiment = trompe.Experiment("answers.sqlite", design)
with experiment.serve(port=arguments.port) as addresses:
    print("Participants go to", addresses.participant)
    while list(experiment.status()["status"]).count("finished") < arguments.people:
        time.sleep(0.5)

print(trompe.fit(experiment).tables["settings"])
trompe.study(
    "resnet18",
    "muller-lyer",
    conditions={"muller-lyer": lengths},
    responses=experiment,
    bistable=False,
    out="with-people",
)
print("People and the network are in with-people/report.html.")
