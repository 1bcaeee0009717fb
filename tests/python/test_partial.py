"""What is kept when a call is cut short, and what a new film does to an old one."""

import os
import signal
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from subprocess import PIPE

import pytest
from midway import interrupted_at, one_by_one
from PIL import Image
from support import ENDLESS, children_of, read_csv, run, script, wait_until

import throng
from throng.renderer import Renderer
from throng.sweeps.job import Job

SIZE = (32, 32)
PLAN = throng.Plan(model="vicsek", params={"agents": 9}, replicates=4, steps=2, output="a.csv")


def names():
    return sorted(path.name for path in Path().iterdir())


def count_frames(name):
    if "%" in name:
        return len([Image.open(path).load() for path in Path().glob(name.replace("%d", "*"))])
    if name.endswith(".webp"):
        return Image.open(name).n_frames
    options = "-v error -count_frames -show_entries stream=nb_read_frames -of csv=p=0"
    return int(run("ffprobe", *options.split(), name).stdout)


@pytest.fixture
def interrupt_at(flock, monkeypatch):
    """Makes Ctrl-C strike as the picture of a step is asked for."""
    render = Renderer.render

    def arrange(step):
        def interrupted(*arguments):
            if flock.status().step == step:
                raise KeyboardInterrupt
            return render(*arguments)

        monkeypatch.setattr(Renderer, "render", interrupted)

    return arrange


@pytest.mark.parametrize(
    ("film", "kept"),
    [("a.webp", "a.partial.webp"), ("a.mp4", "a.partial.mp4"), ("a%d.png", "a%d.partial.png")],
)
def test_ctrl_c_keeps_the_film_and_the_checkpoint_and_spares_finished_ones(client, film, kept):
    finished = [Path(film.replace("%d", "0")), Path("a.throng")]
    for path in finished:
        path.write_text("finished")
    code = f"""
import signal
signal.signal(signal.SIGINT, signal.default_int_handler)
flock = throng.connect(sys.argv[1]).create("vicsek", name="flock", agents=20)
try:
    with flock.checkpointing("a.throng"):
        flock.save_video({film!r}, {ENDLESS}, size={SIZE})
except KeyboardInterrupt as interruption:
    print(interruption.partial.frames, *interruption.__notes__, sep="\\n")
"""
    with script(code, client.address, start_new_session=True) as process:
        wait_until(lambda: any(it.step > 3 for it in client.simulations().values()))
        os.killpg(process.pid, signal.SIGINT)
        frames, *notes = process.stdout.read().splitlines()
    assert notes == [
        f"The film so far is kept as {kept}",
        "The checkpoint is kept as a.partial.throng",
    ]
    assert count_frames(kept) == int(frames) > 3
    assert client.create("a.partial.throng").hash() == client.attach("flock").hash()
    assert [path.read_text() for path in finished] == ["finished"] * 2
    assert not list(Path().glob(".*"))


@pytest.mark.parametrize(
    ("ending", "film", "kept"),
    [
        (signal.SIGTERM, "a.webp", "a.partial.webp"),
        (signal.SIGHUP, "a.webp", "a.partial.webp"),
        (signal.SIGTERM, "a.mp4", "a.partial.mp4"),
        (signal.SIGHUP, "a%d.png", "a%d.partial.png"),
    ],
)
def test_a_signal_to_the_whole_job_kills_only_once_the_work_is_kept(client, ending, film, kept):
    code = f"""
import signal
signal.signal({ending.value}, signal.SIG_DFL)
publish = throng.files.publish

def signal_again(draft, path, *rest, **options):
    if path.suffix == ".throng":
        signal.raise_signal({ending.value})
    publish(draft, path, *rest, **options)

throng.files.publish = signal_again
flock = throng.connect(sys.argv[1]).create("vicsek", name="flock", agents=20)
with flock.checkpointing("a.throng"):
    flock.save_video({film!r}, {ENDLESS}, size={SIZE})
"""
    with script(code, client.address, stderr=PIPE) as process:
        wait_until(lambda: any(it.step > 60 for it in client.simulations().values()))
        for pid in (*children_of(process.pid), process.pid):
            os.kill(pid, ending)
        assert process.wait() == -ending
        assert process.stderr.read().splitlines()[-2:] == [
            f"The film so far is kept as {kept}",
            "The checkpoint is kept as a.partial.throng",
        ]
    assert count_frames(kept) > 60
    assert client.create("a.partial.throng").status().step > 60
    assert not list(Path().glob(".*"))


def test_sigterm_keeps_a_lone_film_a_sweeps_table_and_a_last_save(client):
    start = """
import signal, throng
def strike(owner, method, condition):
    original = getattr(owner, method)
    def struck(*arguments):
        if condition(*arguments):
            signal.raise_signal(signal.SIGTERM)
        return original(*arguments)
    setattr(owner, method, struck)
"""
    film = f"""
flock = throng.connect({client.address!r}).create("vicsek")
strike(throng.renderer.Renderer, "render", lambda *_: flock.status().step == 3)
flock.save_video("a.webp", 9, size={SIZE})
"""
    sweep = f"""
throng.ensembles._MOST_RUNS_PER_CALL = 2
strike(throng.sweeps.job.Job, "perform", lambda _, client, members: 2 in members)
throng.sweep(throng.Plan(model="vicsek", replicates=4, steps=2, output="a.csv"), {client.address!r})
"""
    last_save = f"""
strike(throng.files, "publish", lambda *_: True)
with throng.connect({client.address!r}).create("vicsek").checkpointing("a.throng"):
    pass
"""
    for code in (film, sweep, last_save):
        run(sys.executable, "-c", start + code, status=-signal.SIGTERM)
    assert (count_frames("a.partial.webp"), len(read_csv("a.partial.csv"))) == (3, 2)
    assert client.create("a.throng").status().step == 0


def test_only_the_main_threads_default_handlers_are_replaced_and_only_in_the_block(flock):
    def handler_in_a_block():
        with flock.checkpointing("a.throng"):
            return signal.getsignal(signal.SIGTERM)

    earlier = signal.getsignal(signal.SIGTERM)
    try:
        for handler in (signal.SIG_IGN, print, signal.SIG_DFL):
            signal.signal(signal.SIGTERM, handler)
            assert (handler_in_a_block() is handler) == (handler is not signal.SIG_DFL)
            with ThreadPoolExecutor() as pool:
                assert pool.submit(handler_in_a_block).result() is handler
            assert signal.getsignal(signal.SIGTERM) is handler
    finally:
        signal.signal(signal.SIGTERM, earlier)


@pytest.mark.parametrize(
    ("presses", "left", "note"),
    [(1, ["a.partial.throng"], "is kept as a.partial.throng"), (2, [], "could not be kept")],
)
def test_ctrl_c_during_the_last_save(flock, monkeypatch, presses, left, note):
    publish, pending = throng.files.publish, [KeyboardInterrupt] * presses

    def interrupted(*arguments):
        if pending:
            raise pending.pop()
        publish(*arguments)

    monkeypatch.setattr(throng.files, "publish", interrupted)
    with pytest.raises(KeyboardInterrupt) as interruption, flock.checkpointing("a.throng"):
        flock.step(2)
    assert names() == left
    assert note in interruption.value.__notes__[-1]


def test_ctrl_c_lets_a_sweep_write_its_last_files(client, monkeypatch):
    publish = throng.files.publish

    def interrupted(*arguments):
        signal.raise_signal(signal.SIGINT)
        publish(*arguments)

    monkeypatch.setattr(throng.files, "publish", interrupted)
    earlier = signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt) as interruption:
        throng.sweep(PLAN, client)
    signal.signal(signal.SIGINT, earlier)
    assert len(interruption.value.partial) == len(read_csv("a.csv")) == 4


def make_private(*files):
    for name in files:
        Path(name).touch(0o600)


def modes():
    return {it.name: oct(it.stat().st_mode & 0o777) for it in Path().iterdir()}


@pytest.fixture
def public_umask():
    earlier = os.umask(0o022)
    yield
    os.umask(earlier)


@pytest.mark.usefixtures("public_umask")
@pytest.mark.parametrize("film", ["a.webp", "a.mp4", "a%d.png"])
@pytest.mark.parametrize("earlier_partials", [False, True])
def test_drafts_and_partial_files_are_as_private_as_finished_ones(
    flock, monkeypatch, film, earlier_partials
):
    first, render, drafts = film.replace("%d", "0"), Renderer.render, {}
    make_private("a.throng", first)
    for name in ("a.throng", first) if earlier_partials else ():
        Path(name.replace(".", ".partial.")).touch()

    def interrupted(*arguments):
        if flock.status().step == 3:
            drafts.update({name: mode for name, mode in modes().items() if name.startswith(".")})
            raise KeyboardInterrupt
        return render(*arguments)

    monkeypatch.setattr(Renderer, "render", interrupted)
    with pytest.raises(KeyboardInterrupt), flock.checkpointing("a.throng"):
        flock.save_video(film, ENDLESS, size=SIZE)
    assert {"a.partial.throng", first.replace(".", ".partial.")} < modes().keys()
    assert set((drafts | modes()).values()) == {"0o600"}, drafts | modes()


def test_a_link_lost_for_good_keeps_the_film(client, relay):
    with throng.connect(relay.address, patience=0) as away:
        flock = away.create("vicsek", agents=20)
        relay.cut_at(b"WEBP", skip=3, for_good=True)
        with pytest.raises(throng.UnavailableError) as loss, flock.checkpointing("a.throng"):
            flock.save_video("a.webp", ENDLESS, size=SIZE)
    assert (names(), count_frames("a.partial.webp")) == (["a.partial.webp"], 3)
    assert loss.value.__notes__[-1].startswith("The checkpoint could not be kept: the server at")


def test_a_block_that_ends_well_has_its_checkpoint(client, flock):
    with flock.checkpointing("a.throng"):
        flock.step(3)
    assert (names(), client.create("a.throng").hash()) == (["a.throng"], flock.hash())


def test_what_can_be_refused_is_refused_before_the_first_step(flock):
    with pytest.raises(FileNotFoundError), flock.checkpointing("no/a.throng"):
        flock.step()
    too_wide = (1_000_000, 8)
    with pytest.raises((throng.LimitError, throng.InvalidInputError), match="1000000"):
        flock.frames(5, size=too_wide)
    with (
        pytest.raises((throng.LimitError, throng.InvalidInputError), match="1000000"),
        flock.checkpointing("a.throng"),
    ):
        flock.save_video("a.webp", 5, size=too_wide)
    assert (flock.status().step, names()) == (0, [])


def test_a_film_that_cannot_take_its_name_is_kept_and_so_is_the_checkpoint(flock, monkeypatch):
    render = Renderer.render

    def block_the_name(*arguments):
        Path("a.webp").mkdir(exist_ok=True)
        return render(*arguments)

    monkeypatch.setattr(Renderer, "render", block_the_name)
    with pytest.raises(IsADirectoryError), flock.checkpointing("a.throng"):
        flock.save_video("a.webp", 2, size=SIZE)
    assert names() == ["a.partial.throng", "a.partial.webp", "a.webp"]
    assert count_frames("a.partial.webp") == 3


def test_a_shorter_sequence_replaces_the_whole_of_an_old_one(flock):
    flock.save_video("f%02d.png", 4, size=SIZE)
    Path("f3.png").write_text("not of the pattern")
    flock.save_video("f%02d.png", 1, size=SIZE)
    assert names() == ["f00.png", "f01.png", "f3.png"]
    assert Image.open("f01.png").text["throng:step"] == "5"

    Path("f07.png").write_text("someone's")
    with pytest.raises(throng.InvalidInputError, match=r"f07\.png would pass for a frame"):
        flock.save_video("f%02d.png", 1, size=SIZE)
    assert (flock.status().step, Path("f07.png").read_text()) == (5, "someone's")


def test_partial_frames_are_replaced_whole_and_only_by_partial_ones(flock, interrupt_at):
    for step in (4, 6):
        interrupt_at(step)
        with pytest.raises(KeyboardInterrupt):
            flock.save_video("f%d.png", ENDLESS, size=SIZE)
    assert names() == ["f0.partial.png", "f1.partial.png"]
    interrupt_at(None)
    flock.save_video("f%d.png", 0, size=SIZE)
    steps = {name: Image.open(name).text["throng:step"] for name in names()}
    assert steps == {"f0.partial.png": "4", "f1.partial.png": "5", "f0.png": "6"}


@pytest.mark.usefixtures("public_umask")
def test_an_interrupted_sweep_keeps_its_table_so_far(client, monkeypatch):
    make_private("a.csv", "a.summary.csv")
    Path("a.csv").write_text("finished")
    with monkeypatch.context() as patch:
        patch.setattr(Job, "perform", interrupted_at(3))
        with pytest.raises(KeyboardInterrupt) as interruption:
            throng.sweep(PLAN, client)
    rows = read_csv("a.partial.csv")
    assert (len(interruption.value.partial), Path("a.csv").read_text()) == (3, "finished")
    assert read_csv("a.summary.partial.csv")[0]["runs"] == "3"
    assert modes()["a.partial.csv"] == modes()["a.summary.partial.csv"] == "0o600"
    throng.sweep(PLAN, client)
    assert (read_csv("a.csv")[:3], list(Path().glob("*partial*"))) == (rows, [])


def test_a_sweeps_table_that_fails_leaves_the_other_files(client, monkeypatch):
    block_the_name = one_by_one(lambda _: Path("a.csv").mkdir(exist_ok=True))
    monkeypatch.setattr(Job, "perform", block_the_name)
    with pytest.raises(IsADirectoryError) as failure:
        throng.sweep(PLAN, client)
    assert (len(failure.value.partial), read_csv("a.summary.csv")[0]["runs"]) == (4, "4")
    assert Image.open("a.plot.png").format == "PNG"
