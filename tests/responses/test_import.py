"""Other labs' tables, as their programs and spreadsheets save them. All responses are made up."""

import json

import pytest
from responses.trial_tables import CLEAN, TRIALS, get_estimates, get_exclusions, get_side, make_csv

JSPSYCH = [
    {
        "trial_type": "instructions",
        "rt": None,
        "trial_index": 0,
        "subject": "007",
        "view": [{"page": 0}],
    }
] + [
    {"trial_type": "html-keyboard-response", "rt": 500, "task": "ponzo", "phase": phase}
    | {"context": c, "difference": d, "response": f"arrow{get_side(first)}"}
    for phase, trials in [("practice", TRIALS[:3]), ("test", TRIALS)]
    for c, d, first in trials
]
PSYCHOPY = (
    "\ufeffcontext,difference,practice_loop.thisN,trials.thisN,go.keys,go.rt,key_resp.keys,"
    "key_resp.corr,key_resp.rt,participant,illusion,\n"
    ",,,,space,3.1,,,,007,ponzo,\n"
    "5,1,0,,,,left,1,0.9,007,ponzo,\n"
    + make_csv(
        "5,1,,0,,,None,0,,007,ponzo,",
        lambda c, d, first: f"{c},{d},,1,,,{get_side(first)},0,0.5,007,ponzo,",
    )
)


def summarise(result):
    return result["participants"], get_estimates(result)


@pytest.mark.parametrize(
    ("content", "options"),
    [
        (CLEAN.replace(",", ";").replace(".", ","), []),
        (CLEAN.replace(",", "\t").encode("utf-16"), []),
        (CLEAN.replace(",", " "), []),
        ("\ufeffPilot, March\r\n\r\n" + CLEAN.upper().replace("\n", ",,\r\n\r\n"), []),
        (CLEAN + "007,ponzo,5,1,NA\n007,ponzo,5,null,1\n007,ponzo,None,1,1\n", []),
        (
            make_csv(
                "participant,illusion,strength,difference,correct",
                lambda c, d, first: f"007,ponzo,{c if d > 0 else -c},{d},{first == (d > 0)}",
            ),
            [],
        ),
        (
            make_csv("id,c,d,key", lambda c, d, first: f"007,{c},{d},{'f' if first else 'j'}"),
            ["--column=participant=id", "--column=context=c", "--column=difference=d"]
            + ["--column=response=key", "--answers=F,J", "--set=illusion=Ponzo"],
        ),
    ],
    ids=["semicolons", "utf-16", "spaces", "untidy", "missing", "strength", "mapped"],
)
def test_other_forms_give_the_clean_files_fit(fit, content, options):
    assert summarise(fit(content, *options)) == summarise(fit(CLEAN))


@pytest.mark.parametrize(
    ("name", "content", "reasons"),
    [
        ("a.json", json.dumps(JSPSYCH, indent=1), {"no answer": 1, "practice": 3}),
        ("a.txt", json.dumps({"trials": JSPSYCH}), {"no answer": 1, "practice": 3}),
        ("a.csv", PSYCHOPY, {"no answer": 2, "practice": 1}),
    ],
    ids=["jspsych", "jspsych-collection", "psychopy"],
)
def test_experiment_builders_files(fit, name, content, reasons):
    result = fit(content, name=name)
    assert summarise(result) == summarise(fit(CLEAN))
    assert get_exclusions(result) == reasons
    assert result["fits"][0]["rt_ms"] == 500


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("a,b\n1,2\n", [], "--column bias="),
        ("bias,illusion\n1,a\nlots,a\n", [], "line 3"),
        ("bias,illusion\n1,a\ninf,a\n", [], "too large"),
        ("bias,practice\n1,1\n", [], "practice: 1"),
        ("context,difference,response\n1,1,0\n", [], "--answers"),
        ("hue,ranking\n0,221\n", [], "such as 231"),
        ("shade,rating\n0,5\n", [], "0, 1 or 2"),
        ("percept,duration\na,1\nb,1\nc,1\n", [], "--answers"),
        ("percept,duration\na,1\nb,-1\n", [], "negative"),
        ("percept,block,time\na,1,0\nb,1,5\na,1,3\nb,1,9\n", [], "goes back"),
        (CLEAN, ["--exclude", "07"], "007"),
        (CLEAN, ["--column", "contxt=context"], "context"),
        (CLEAN, ["--column", "bias=resp"], "resp"),
        (CLEAN, ["--column", "bias"], "NAME=COLUMN"),
        (CLEAN, ["--set", "illusion=white"], "already has"),
        ('[{"bias": 1}, 2]', [], "list of trials"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_invalid_input_is_named_in_the_error(fit, content, options, message):
    assert message in fit(content, *options, status=2)


def test_none_is_a_rating_among_words_and_missing_among_numbers(fit):
    (words,) = fit("shade,rating\n0,None\n0,Clear\n0,NA\n0,weak\n0,none\n")["ratings"]
    assert [words[key] for key in ("trials", "none", "weak", "clear")] == [4, 0.5, 0.25, 0.25]
    (numbers,) = fit("shade,rating\n0,None\n0,2\n")["ratings"]
    assert (numbers["trials"], numbers["clear"]) == (1, 1)


def test_rounded_and_capitalised_levels_are_the_published_ones(fit):
    result = fit("illusion,crossing,bias\nZöllner,0.33,1\nzollner,0.333333,2\n")
    assert [(row["trials"], row["bias"]) for row in result["settings"]] == [(2, 1.5)]
    assert fit("bars,rating\nBlue,1\nblue,2\n")["ratings"][0]["condition"] == "bars=blue"


def test_neither_a_capital_nor_a_total_is_another_participant(fit):
    result = fit("subject,bias\nap,1\nAP,3\nms,6\nsr,9\nTotal,19\n", "--exclude", "SR")
    assert (result["participants"], result["settings"][0]["bias"]) == (["ap", "ms"], 4)
    assert get_exclusions(result) == {"a total or a mean": 1, "excluded participant": 1}


def test_event_times_and_durations_agree(fit):
    phases = [("left", 2), ("unclear", 1), ("right", 3), ("left", 5), ("right", 4), ("left", 9)]
    durations = "state,duration\n" + "".join(f"{name},{length}\n" for name, length in phases)
    events = "percept,time_ms\nleft,0\nleft,500\nNone,2000\nright,3000\nleft,6000\nright,11000\n"
    by_events = fit(events + "left,15000\nend,24000\n")
    assert by_events["dwell"] == fit(durations)["dwell"]
    assert (by_events["dwell"][0]["n"], by_events["dwell"][0]["mean"]) == (4, 3.5)
    assert fit(events + events.split("\n", 1)[1])["dwell"][0]["n"] == 6


def test_files_without_participants_are_a_participant_each(trompe, tmp_path):
    for index, directory in enumerate(["one", "two"]):
        (tmp_path / directory).mkdir()
        (tmp_path / directory / "data.csv").write_text(f"illusion,bias\n=1+1,{index}\n")
    files = sorted(tmp_path.glob("*/data.csv"))
    result = trompe.json("fit", *files, "--out", tmp_path / "out")
    assert result["settings"][0]["people"] == 2
    assert "\n'=1+1," in (tmp_path / "out/settings.csv").read_text()
    assert "count twice" in trompe("fit", files[0], files[0], status=2).stderr
