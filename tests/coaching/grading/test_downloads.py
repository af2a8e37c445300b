import gzip
import io
import tarfile
import zipfile

import pytest

import rt_explorer as rt
from rt_explorer.coaching.grading.intake import archives
from tests.coaching.grading.conftest import png, table, zipped

BOTH_WAYS = pytest.mark.parametrize("as_zip", [False, True], ids=["folder", "zip"])


def both(prefix="", *mistakes):
    return {f"{prefix}{name}.png": png(name, *mistakes) for name in ("flat", "shadows")}


def tarred(files):
    with tarfile.open(fileobj=(file := io.BytesIO()), mode="w:gz") as archive:
        for name, content in files.items():
            (info := tarfile.TarInfo(name)).size = len(content)
            archive.addfile(info, io.BytesIO(content))
    return file.getvalue()


def summary(grades):
    return [(r.student.name, r.student.id, r.student.late, r.mark.score) for r in grades.results]


@BOTH_WAYS
def test_a_canvas_download_ends_in_canvas_files(grade, tmp_path, as_zip):
    files = {
        "studenta_11_501_flat.png": png("flat"),
        "studenta_11_502_shadows.png": png("shadows", "no-shadows"),
        "studenta_11_640_shadows-1.png": png("shadows"),
        "studentb_LATE_12_503_hw3-2.zip": zipped(
            both("hw3/out/", "flipped-vertically") | {"__MACOSX/hw3/._flat.png": b"resource fork"}
        ),
        "studentb_13_504_hw3.tar-1.gz": tarred(both("./hw3/")),
        "studentc_14_text.html": b"<p>I ran out of time.",
        "__MACOSX/._studenta_11_501_flat.png": b"resource fork",
        "notes.pdf": b"",
    }
    grades = grade(files, as_zip)
    assert summary(grades) == [
        ("studenta", "11", False, 100),
        ("studentb (12)", "12", True, 95),
        ("studentb (13)", "13", False, 100),
        ("studentc", "14", False, 0),
    ]
    assert grades.left_out == ("notes.pdf",)
    assert table(tmp_path / "out/canvas.csv")[:4] == [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Ray tracer"],
        ["Points Possible", "", "", "", "", "100"],
        ["studenta", "11", "", "", "", "100"],
        ["studentb (12)", "12", "", "", "", "95"],
    ]
    with zipfile.ZipFile(tmp_path / "out/canvas-feedback.zip") as packed:
        assert packed.namelist() == [
            "studenta_11_640_feedback.html",
            "studentb_LATE_12_503_feedback.zip",
            "studentb_13_504_feedback.html",
        ]
        inner = zipfile.ZipFile(packed.open("studentb_LATE_12_503_feedback.zip"))
        assert b"Feedback for studentb (12)" in inner.read("feedback.html")


@BOTH_WAYS
def test_a_moodle_download_ends_in_its_worksheet(grade, tmp_path, as_zip):
    files = {
        **both("hw/Student Ä_71_assignsubmission_file/"),
        "hw/Student Ä_71_assignsubmission_onlinetext/onlinetext.html": b"Done.",
        "hw/Student B_72_assignsubmission_file_/work.zip": zipped({"in.zip": zipped(both())}),
        "hw/Student C_73_assignsubmission_file_flat.png": png("flat"),
    }
    assert summary(grade(files, as_zip)) == [
        ("Student B", "72", False, 100),
        ("Student C", "73", False, 50),
        ("Student Ä", "71", False, 100),
    ]
    headings, _, second, _ = table(tmp_path / "out/moodle.csv")
    assert {"Identifier", "Grade", "Last modified (grade)"} <= {*headings}
    assert second[:3] == ["Participant 73", "Student C", "50"]
    with zipfile.ZipFile(tmp_path / "out/moodle-feedback.zip") as packed:
        assert "Student Ä_71_assignsubmission_file_/feedback.html" in packed.namelist()


@BOTH_WAYS
def test_of_blackboards_attempts_the_last_counts(grade, tmp_path, as_zip):
    first, last = (f"HW_3_st_a_attempt_2026-03-0{day}-23-58-10" for day in (1, 2))
    files = {
        f"{first}.txt": b"Name: Student A/B (st_a)\r\nAssignment: HW_3\r\n",
        **both(f"{first}_", "flipped-vertically"),
        f"{last}_hw.zip": zipped(both("deep/down/")),
        "HW_3_stb_attempt_2026-03-01-10-00-00_flat.png": png("flat"),
    }
    assert summary(grade(files, as_zip)) == [
        ("stb", "stb", False, 50),
        ("Student A_B", "st_a", False, 100),
    ]
    heading, row, _ = (tmp_path / "out/blackboard.csv").read_text("ascii").splitlines()
    assert heading.startswith('"Username","Ray tracer",')
    assert row.startswith('"stb","50",')


def test_a_folder_for_each_student_may_be_zipped_and_may_look_like_canvas(grade):
    files = both("class/team_1_2_final/") | {"class/b.zip": zipped(both()), "class/absent/": b""}
    assert summary(grade(files, as_zip=True)) == [
        ("absent", "", False, 0),
        ("b", "", False, 100),
        ("team_1_2_final", "", False, 100),
    ]


def test_a_zipped_folder_of_students_zip_files_is_not_one_student(grade):
    files = {"class/a.zip": zipped(both()), "class/b.tar.gz": tarred(both())}
    assert list(grade(files, as_zip=True).by_student) == ["a", "b"]


def test_a_zip_files_names_are_utf8_even_if_it_does_not_say_so(grade, tmp_path):
    content = zipped({"stXXdent_11_5_flat.png": png("flat")}).replace(b"XX", "ü".encode())
    (tmp_path / "class.zip").write_bytes(content)
    assert list(grade(as_zip=True).by_student) == ["stüdent"]


def test_every_file_is_accounted_for(grade, tmp_path):
    inner = {
        "main.cpp": b"",
        "expected/shadows.png": png("shadows"),
        "out/flat (1).png": b"",
        "out/Flat.png": png("flat"),
    }
    grade({"a/hw.zip": zipped(inner), "a/final.png": b"", "a/more.rar": b"Rar!", "list.txt": b""})
    assert {row[1]: row[2] for row in table(tmp_path / "out/files.csv")[1:]} == {
        "hw.zip/out/Flat.png": "judged as flat",
        "hw.zip/expected/shadows.png": "not judged: it is in a folder of reference pictures",
        "hw.zip/out/flat (1).png": "not judged: hw.zip/out/Flat.png was preferred",
        "hw.zip/main.cpp": "not a picture",
        "final.png": "not judged: its name matches no scene",
        "more.rar": "not opened: it is not a zip or tar archive",
        "list.txt": "left out: it belongs to no student",
    }
    assert "final.png" in (tmp_path / "out/feedback/a.html").read_text("utf-8")


def test_no_name_in_an_archive_leads_out_of_it(grade, tmp_path):
    inner = {"../../flat.png": png("flat"), f"{tmp_path}/shadows.png": png("shadows")}
    files = {"a_1_1_hw.zip": zipped(inner), "b_2_2_hw.tgz": tarred(inner)}
    assert [each.score for each in grade(files, as_zip=True).marks.values()] == [100, 100]
    assert list(tmp_path.rglob("*.png")) == []


@pytest.mark.parametrize(
    ("upload", "why"),
    [
        (lambda: zipped({"flat.png": bytes(200_000)}), "limit of 100,000 bytes"),
        (lambda: gzip.compress(bytes(200_000)), "limit of 100,000 bytes"),
        (lambda: zipped({f"{n}.o": b"" for n in range(51)}), "limit of 50 files"),
        (
            lambda: zipped({"2.zip": zipped({"3.zip": zipped({"4.zip": zipped(both())})})}),
            "limit of 3 levels of nested archives",
        ),
        (lambda: zipped(both(), zipfile.ZIP_BZIP2), "unusual kind of compression"),
        (lambda: zipped(both())[:-30], "damaged"),
        (lambda: tarred(both())[:-300], "damaged"),
    ],
)
def test_a_refused_upload_holds_one_mark_and_no_other(grade, tmp_path, monkeypatch, upload, why):
    monkeypatch.setattr(archives, "MOST_BYTES", 100_000)
    monkeypatch.setattr(archives, "MOST_FILES", 50)
    grades = grade({"a_1_1_hw.zip": upload(), "b_2_2_hw.zip": zipped(both())}, as_zip=True)
    assert why in repr(grades)
    assert why in (tmp_path / "out/overview.html").read_text("utf-8")
    assert [row[1] for row in table(tmp_path / "out/canvas.csv")[2:]] == ["2"]
    (tmp_path / "out/overrides.csv").write_text("student,score\n1,70")
    grade(as_zip=True)
    assert [row[5] for row in table(tmp_path / "out/canvas.csv")[2:]] == ["70", "100"]


def test_a_damaged_download_is_refused_by_name(grade, tmp_path):
    (tmp_path / "class.zip").write_bytes(zipped(both("a/"))[:-30])
    with pytest.raises(rt.SceneError, match=r"class\.zip: the archive is damaged"):
        grade(as_zip=True)


def test_the_files_for_one_gradebook_go_when_another_class_is_graded(grade, tmp_path):
    grade(both("a_1_1_"), as_zip=True)
    grade(both("a/"))
    assert list(tmp_path.glob("out/canvas*")) == []
