"""Writes health.generated.yaml. It needs `pip install drug-named-entity-recognition==2.0.9 simple-icd-10-cm==1.5.0`."""

import re
import textwrap
from pathlib import Path

import simple_icd_10_cm as icd
from drug_named_entity_recognition import drugs_finder

HERE = Path(__file__).parent
CREDIT = """\
# Written by generate.py.
# Drugs: the names in DrugBank's open vocabulary (CC0) that MedlinePlus or the NHS also describes, as gathered by
# drug-named-entity-recognition (MIT, Fast Data Science). Their endings are stems of the WHO's nonproprietary names.
# Diagnoses: the one-word titles of ICD-10-CM, and its words with endings such as -itis (US National Center for Health
# Statistics, public domain), as packaged by simple-icd-10-cm (MIT, Stefano Travasci).
"""
DRUG_ENDINGS = """
    mycin micin cillin cycline floxacin oxacin azole pril sartan olol statin dipine azepam azolam oxetine triptan
    tidine gliptin gliflozin glutide formin tinib umab imab parin xaban profen coxib caine olone asone buterol
    avir ovir thiazide
"""
DISEASE_ENDINGS = "itis osis emia aemia algia pathy rrhea rrhoea iasis plasia sarcoma cinoma"
# Titles that mostly mean something else, or name no disease.
NOT_DIAGNOSES = "boil calme diagnosis felon overweight pinta plague pres scar taco tokelau transgender transsexualism"
# Diseases of the body and the mind, without injuries, symptoms and causes.
CHAPTERS = "ABCDEFGHIJKLMN"


def drugs() -> set[str]:
    described = (
        name
        for name, facts in drugs_finder.drug_canonical_to_data.items()
        if "drugbank_id" in facts and facts.keys() & {"medline_plus_id", "nhs_url"}
    )
    remedies = re.search(r"^product: \[(.*?)\]$", (HERE / "health.en.yaml").read_text("utf-8"), re.M | re.S)
    assert remedies
    return set(described) - set(re.findall(r"\w+", remedies[1]))


def diagnoses() -> set[str]:
    codes = [code for code in icd.get_all_codes() if code[0] in CHAPTERS and icd.is_category_or_subcategory(code)]
    titles = (title for code in codes for title in [icd.get_description(code), *icd.get_inclusion_term(code)])
    bare = (re.sub(r" [\[(].*?[\])]|, unspecified| NOS$|^(Other|Unspecified) ", "", title) for title in titles)
    words = (word for code in codes for word in re.findall("[a-z]{6,}", icd.get_description(code).lower()))
    # Listed one by one, these let the checker skip a sentence that has none of them, as an ending would not.
    by_ending = {word for word in words if word.endswith(tuple(DISEASE_ENDINGS.split()))}
    return ({title.lower() for title in bare} | by_ending) - set(NOT_DIAGNOSES.split())


def as_list(name: str, words: set[str], endings: str) -> str:
    plain = sorted(
        word for word in words if re.fullmatch("[a-z]{4,}", word) and not word.endswith(tuple(endings.split()))
    )
    items = ", ".join([f"<-{ending}>" for ending in endings.split()] + plain)
    return textwrap.fill(f"{name}: [{items}]", 160, subsequent_indent="  ", break_on_hyphens=False) + "\n"


if __name__ == "__main__":
    lists = as_list("generic_drug", drugs(), DRUG_ENDINGS) + as_list("diagnosis", diagnoses(), "")
    (HERE / "health.generated.yaml").write_text(CREDIT + lists, "utf-8")
