import csv
import io
import json
from pathlib import Path

import pytest
from support import hardrail, write_policy

HEADER = ["Full Name", "Email", "Plan", "Revenue", "Notes"]
ROWS = [
    ["José Peña", "jose@acme.example", "team", 1200.5, "Pena called; write to jose@acme.example"],
    ["Ann Lee", "Ann+x@Acme.example", "team", 10, "Asked to be left alone"],
    ["Tom Okafor", "tom@acme.example", "team", 99.25, '=HYPERLINK("a")'],
    ["Mei Chen", "mei@acme.example", "free", 0, "Two lines,\nfrom Mei Chen"],
]
DIGEST = """plan,revenue,notes
team,1200.5,"[name] called; write to [email]"
team,99.25,"'=HYPERLINK(""a"")"
free,0,"Two lines,
from [name]"
"""


def table(rows, delimiter=",", lineterminator="\n"):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, lineterminator=lineterminator).writerows(rows)
    return text.getvalue()


WITH_COMMAS = [[*row[:3], str(row[3]).replace(".", ","), row[4]] for row in ROWS]
RECORDS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]
VARIANTS = {
    "plain": table([HEADER, *ROWS]).encode(),
    "BOM and CRLF": table([HEADER, *ROWS], lineterminator="\r\n").encode("utf-8-sig"),
    "semicolons and decimal commas": table([HEADER, *WITH_COMMAS], ";").encode(),
    "tabs in UTF-16": table([HEADER, *ROWS], "\t").encode("utf-16"),
    "a title and empty rows": table([["Leads, March"], [], HEADER, ROWS[0], [""] * 5, *ROWS[1:], []]).encode(),
    "capitals": table([[f" {name.upper()} " for name in HEADER], *ROWS]).encode(),
    "a separator line": b"sep=;\n" + table([HEADER, *ROWS], ";").encode(),
    "JSON": json.dumps(RECORDS, indent=1).encode(),
    "JSON in a wrapper": json.dumps({"total": 4, "results": RECORDS}).encode(),
    "JSON Lines": "\n".join(map(json.dumps, RECORDS)).encode(),
}


def digest(content, *options, expect=0, name="export"):
    Path(name).write_bytes(content)
    Path("stop.txt").write_bytes("Email\r\nAnn Lee <ann@acme.example>\r\n".encode("utf-16"))
    return hardrail("digest", name, "--opt-out", "stop.txt", *options, expect=expect)


@pytest.mark.parametrize("variant", VARIANTS)
def test_the_variants_of_one_export_give_one_digest(variant):
    printed = digest(VARIANTS[variant], "--keep", "plan,revenue,notes")
    assert printed.out == DIGEST
    assert "opted out: 1" in printed.err
    grouped = digest(VARIANTS[variant], "--keep", "plan,revenue", "--group-by", "plan", "--min-group", "2")
    assert grouped.out == "plan,count,sum_revenue,mean_revenue\nteam,2,1299.75,649.875\n"


def test_the_policy_names_the_columns():
    write_policy("tools: {crm: {allow: [read]}}\ndata: {fields: {crm.read: {plan: Chooses the pitch.}}}")
    assert digest(VARIANTS["plain"]).out == "plan\nteam\nteam\nfree\n"


def test_an_unknown_column_lists_those_there_are():
    assert ", ".join(HEADER) in digest(VARIANTS["plain"], "--keep", "plan,notse", expect=2).err


@pytest.mark.parametrize("last_row", [b"a,b,c,d,e,f\n", b"Jos\xe9,b,c,1,e\n", b'a,b,c,1,"e\na,b,c,1,e\n'])
def test_a_failure_names_its_line_and_leaves_the_output_as_it_was(last_row):
    Path("out.csv").write_text("earlier")
    content = table([HEADER, *[ROWS[0]] * 9000]).encode() + last_row
    assert "line 9002" in digest(content, "--keep", "notes", "--output", "out.csv", expect=2).err
    assert Path("out.csv").read_text() == "earlier"
    assert {path.name for path in Path().iterdir()} == {"export", "out.csv", "stop.txt"}


def test_rows_keep_their_order_across_threads():
    content = table([["n", "text"], *([index, "word " * 9] for index in range(30_000))]).encode()
    assert digest(content, "--keep", "n").out.split() == ["n", *map(str, range(30_000))]


def test_a_log():
    log = b"login ann@acme.example\nlogin tom@acme.example from 198.51.100.7\n"
    assert digest(log, name="app.log").out == "line\nlogin [email] from [ip]\n"


@pytest.mark.parametrize("name", ["export.txt", "export.log", "export"])
def test_a_table_from_a_database_console_keeps_only_the_listed_fields(name):
    write_policy("tools: {crm: {allow: [read]}}\ndata: {fields: {crm.read: {plan: Chooses the pitch.}}}")
    assert digest(b"plan\tsalary\nteam\t91000\nfree\t52000\n(2 rows)\n", name=name).out == "plan\nteam\nfree\n"


@pytest.mark.parametrize("output", ["export", "./stop.txt", "hardrail.yaml", "own.txt", "link"])
def test_the_output_replaces_nothing_that_is_relied_on(output):
    write_policy("opt_out: {file: own.txt}")
    Path("own.txt").write_text("# Nobody yet")
    digest(VARIANTS["plain"], "--keep", "plan")
    Path("link").symlink_to("export")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert "would replace" in digest(VARIANTS["plain"], "--keep", "plan", "-o", output, expect=2).err
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_a_line_of_totals_is_one_that_adds_up():
    content = table([["company", "region", "seats"], ["Acme", "", 5], ["Total", "", 40], ["Total", "", 45]]).encode()
    assert digest(content, "--keep", "company,seats").out == "company,seats\nAcme,5\nTotal,40\n"


def test_a_cell_with_no_figure_is_left_out_of_a_sum_and_counted():
    printed = digest(b"plan,seats\na,5\na,n/a\na,7\n", "--group-by", "plan", "--sum", "seats", "--min-group", "1")
    assert printed.out == "plan,count,sum_seats\na,3,12\n"
    assert "left out of sums and means: 1" in printed.err


def test_an_opted_out_number_counts_under_any_heading_but_a_mention_does_not():
    Path("stop.txt").write_bytes("José – +1 415 555 0134\nann@acme.example".encode("cp1252"))
    rows = [["id", "reach", "notes"], [1, 4155550134, ""], [2, 2125550199, "Was referred to us by ann@acme.example"]]
    Path("export.csv").write_text(table(rows))
    assert hardrail("digest", "export.csv", "--keep", "id", "--opt-out", "stop.txt", expect=0).out == "id\n2\n"
    Path("stop.txt").write_text("1.41556E+10")
    assert "damaged" in hardrail("digest", "export.csv", "--keep", "id", "--opt-out", "stop.txt", expect=2).err


def test_a_number_that_a_spreadsheet_has_rounded_cannot_be_cleared():
    assert "line 2" in digest(b"phone,plan\n1.41556E+10,a\n", "--keep", "plan", expect=2).err


def test_a_short_note_is_a_mention_too():
    assert digest(b"id,notes\n1,call ann@acme.example\n", "--keep", "id").out == "id\n1\n"
    assert digest(b"id,source\n1,Referred by ann@acme.example\n", "--keep", "id").out == "id\n1\n"


@pytest.mark.parametrize(
    "content", [b"name   plan   salary\nBo     team   91000\n", b'10:00 {"plan": "a", "pay": 9}\n']
)
def test_a_log_that_holds_records_is_not_printed_whole(content):
    write_policy("tools: {crm: {allow: [read]}}\ndata: {fields: {crm.read: {plan: Chooses the pitch.}}}")
    assert "--format log" in digest(content, name="app.log", expect=2).err


def test_a_second_table_with_other_columns_is_refused():
    assert "line 3" in digest(b"plan,salary\na,91000\nsalary,plan\n77000,b\n", "--keep", "plan", expect=2).err


def test_two_currencies_do_not_add_up():
    assert "currency" in digest("plan,paid\na,$9\na,€5\n".encode(), "--group-by", "plan", "--sum", "paid", expect=2).err


def test_a_company_named_total_may_equal_the_one_row_above_it():
    content = b"company,seats\nAcme,5\nTotal,5\nZed,3\nGrand Totals (3 records),13\n"
    assert digest(content, "--keep", "company").out.split() == ["company", "Acme", "Total", "Zed"]
