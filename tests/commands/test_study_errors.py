"""Mistakes and mishaps end in a clear message or a clean recovery."""

import resource
import signal
import subprocess
import time

import pytest
from PIL import Image
from replication.study_directory import StudyDirectory

QUICK = ["study", "--models", "pixels", "--illusions", "muller-lyer,poggendorff", "--no-bistable"]
SLOWER = [*QUICK, "--models", "resnet18:untrained", "--layers", "L1,L2"]


@pytest.mark.parametrize(
    "text, message",
    [
        ('modles = ["pixels"]', "models"),
        ("[conditions.zolner]\nangle = 30", "zollner"),
        ("[conditions.zollner]\nangel = 30", "angle"),
        ("[conditions.zollner]\nangle = 300", "300"),
        ("[conditions.zollner]\nangle = []", "angle"),
        ("[conditions.poggendorff]\nsetting = 30", "responses"),
        ("[conditions.poggendorff]\nangle = 30\nbar_width = 120", "from 2 to"),
        ('[[pictures]]\nfloder = "."', "folder"),
        ('seed = "one"', "'seed' must be"),
        ("seed = -1", "'seed' must be"),
        ("models = []", "no models"),
        ("illusions = []", "no stimuli"),
        ("models = [1]", "in quotes"),
        ('models = "resnet18"\nlayers = "layer9"', "layer9"),
        ('models = "resnet81"', "resnet18"),
        ("models = [", "study.toml"),
    ],
)
def test_a_wrong_study_file_is_explained(trompe, tmp_path, text, message):
    (tmp_path / "study.toml").write_text(text)
    result = trompe("study", tmp_path / "study.toml", "--out", tmp_path / "out", status=2)
    assert message in result.stderr


@pytest.mark.parametrize(
    "table, message",
    [
        ("picture,partner\na.png,b.png\nb.png,c.png", "line 3"),
        ("name,size\na.png,1\nb.png,2", "picture"),
        ("picture,size\na.png,1\na.png,2", "repeats"),
        ("picture,size\na.png,1\nconditions.csv,2", "conditions.csv"),
    ],
)
def test_a_wrong_table_of_images_is_explained(trompe, tmp_path, table, message):
    for name in "ab":
        Image.new("L", (8, 8), ord(name)).save(tmp_path / f"{name}.png")
    (tmp_path / "conditions.csv").write_text(table)
    arguments = ["--pictures", tmp_path, "--models", "pixels", "--out", tmp_path / "out"]
    assert message in trompe("study", *arguments, status=2).stderr


def test_a_model_that_is_not_to_be_had_does_not_stop_the_rest(trompe, tmp_path):
    offline = {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path / "hub")}
    result = trompe(*QUICK, "--models", "vgg19", "--out", tmp_path / "out", env=offline, status=3)
    assert "vgg19 was not run" in result.stderr
    assert "weights of vgg19 are unavailable" in (tmp_path / "out/report.html").read_text()
    assert StudyDirectory(tmp_path / "out").table("diagonals", observer="pixels")


def test_a_setting_too_large_to_draw_costs_only_that_partner(trompe, tmp_path):
    responses = tmp_path / "responses.csv"
    responses.write_text("participant,illusion,fins,length,bias\np1,muller-lyer,arrows,200,210")
    result = trompe(*QUICK, "--responses", responses, "--out", tmp_path)
    assert "the reversed figure for fins=arrows length=200" in result.stdout
    rows = StudyDirectory(tmp_path).table("diagonals", set="muller-lyer", metric="euclidean")
    assert {row["matrix"]: row["n"] for row in rows} == {"perceived": "20", "reversed": "19"}


def test_responses_to_other_stimuli_are_named_and_not_used(trompe, tmp_path):
    responses = tmp_path / "responses.csv"
    responses.write_text(
        "participant,illusion,fins,length,fin_angle,bias\n"
        "p1,muller-lyer,arrows,200,30,10\n"
        "p1,muller-lyer,arrows,200,60,40\n"
        "p1,muller-lyer,arrows,205,30,20\n"
    )
    for angle, setting in [(30, 10), (60, 40)]:
        plan = tmp_path / "study.toml"
        plan.write_text(f"[conditions.muller-lyer]\nfin_angle = {angle}")
        result = trompe(*QUICK, plan, "--responses", responses, "--out", tmp_path / "out")
        assert "are not used (2 in all, such as fin_angle=30" in result.stdout
        rows = StudyDirectory(tmp_path / "out").table("stimuli", set="muller-lyer")
        assert [float(row["answer"]) for row in rows if row["answer"]] == [setting]


def test_rankings_of_another_hue_are_not_among_human_orders(trompe, tmp_path):
    responses = tmp_path / "responses.csv"
    responses.write_text("participant,hue,ranking\np1,30,231\np1,45,123\n")
    options = ["--illusions", "colour-assimilation", "--no-bistable", "--responses", responses]
    trompe("study", "--models", "pixels", *options, "--out", tmp_path)
    rows = StudyDirectory(tmp_path).table("people-orders")
    assert {row["order"] for row in rows if row["count"] != "0"} == {"231"}


def test_a_corrupt_cache_entry_is_redone(trompe, tmp_path):
    trompe(*QUICK, "--out", tmp_path)
    expected = StudyDirectory(tmp_path).files()
    assert "2 of 2 work units came from the cache" in trompe(*QUICK, "--out", tmp_path).stderr
    first, second = (tmp_path / ".cache").iterdir()
    first.write_bytes(first.read_bytes()[:-1] + b"\x01")
    second.write_bytes(b"")
    assert trompe(*QUICK, "--out", tmp_path).stderr.count("corrupt") == 2
    assert StudyDirectory(tmp_path).files() == expected


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_an_ended_run_resumes_and_a_second_run_is_rejected(trompe, tmp_path, ending):
    out = tmp_path / "out"
    with subprocess.Popen([trompe.path, *SLOWER, "--out", out], stderr=subprocess.DEVNULL) as run:
        while run.poll() is None and not list(out.glob(".cache/[0-9a-f]*")):
            time.sleep(0.002)
        run.send_signal(signal.SIGSTOP)
        rejection = subprocess.run([trompe.path, *QUICK, "--out", out], capture_output=True)
        run.send_signal(ending)
        run.send_signal(signal.SIGCONT)
    assert rejection.returncode == 2 and b"nother" in rejection.stderr
    assert run.returncode in (130, -signal.SIGKILL)
    assert not (out / "results.json").exists()
    assert "came from the cache" in trompe(*SLOWER, "--out", out).stderr
    trompe(*SLOWER, "--out", tmp_path / "uninterrupted", "--threads", 1)
    assert StudyDirectory(out).files() == StudyDirectory(tmp_path / "uninterrupted").files()


def test_a_full_disk_leaves_the_earlier_results_intact(trompe, tmp_path):
    def limit_file_size():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))

    trompe(*QUICK, "--out", tmp_path)
    expected = StudyDirectory(tmp_path).files()
    result = trompe(*QUICK, "--out", tmp_path, preexec_fn=limit_file_size, status=1)
    assert str(tmp_path) in result.stderr
    assert StudyDirectory(tmp_path).files() == expected
    trompe("report", tmp_path)
    trompe(*QUICK, "--out", tmp_path)
    assert StudyDirectory(tmp_path).files() == expected


def test_a_directory_that_cannot_be_made_is_rejected(trompe, tmp_path):
    (tmp_path / "file").write_text("")
    assert "file" in trompe(*QUICK, "--out", tmp_path / "file/out", status=2).stderr


@pytest.mark.parametrize("name", ["report.html", "results.json", "tables/diagonals.csv"])
def test_a_users_file_is_replaced_only_by_force(trompe, tmp_path, name):
    (tmp_path / "tables").mkdir()
    (tmp_path / name).write_text("mine")
    assert "--force" in trompe(*QUICK, "--out", tmp_path, status=2).stderr
    assert list(StudyDirectory(tmp_path).files().values()) == [b"mine"]
    trompe(*QUICK, "--out", tmp_path, "--force")
    assert (tmp_path / name).read_text() != "mine"


def test_a_smaller_study_removes_the_earlier_ones_files_and_no_others(trompe, tmp_path):
    trompe(*QUICK, "--illusions", "zollner", "--out", tmp_path)
    (tmp_path / "matrices/zollner/notes.txt").write_text("mine")
    trompe(*QUICK, "--out", tmp_path)
    left = [path.name for path in StudyDirectory(tmp_path).files() if "zollner" in str(path)]
    assert left == ["notes.txt"]


def test_the_report_is_made_anew_from_the_directory(trompe, tmp_path):
    trompe(*QUICK, "--out", tmp_path)
    page = (tmp_path / "report.html").read_bytes()
    (tmp_path / "report.html").unlink()
    assert trompe.json("report", tmp_path) == {"report": str(tmp_path / "report.html")}
    assert (tmp_path / "report.html").read_bytes() == page
