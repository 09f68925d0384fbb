"""The rule itself. All names and details are invented."""

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from psyloom.privacy import Privacy, add_tallies, holds_identities, shown_conditions, stand_ins, tally_uses

RULE = Privacy()
CASES = pytest.mark.parametrize("case", [str, str.lower, str.upper, str.title])


def shown_in(texts, people=None, privacy=RULE):
    masked = [privacy.mask(text) for text in texts]
    shown = privacy.judge(tally_uses((one.uses for one in masked), people or range(len(texts))))
    words = {word for one in masked for word in shown.quote(one.text).lower().replace(",", " ").split()}
    return {word.strip(".") for word in words}


@CASES
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I dread Rose Baker, and Rose Baker causes worry", "I dread <name>, and <name> causes worry"),
        ("It grows when Ingrid Vasquez shouts", "It grows when <name> shouts"),
        ("My tutor Grace lied about it", "My tutor <name> lied about it"),
        ("We all know that Mark hit me", "We all know that <name> hit me"),
        ("The whole morning Mark was rude", "The whole morning <name> was rude"),
        ("Then I saw Dr. Hill again", "Then I saw Dr. <name> again"),
        ("I am scared of Will Turner these days", "I am scared of <name> these days"),
        ("We rent 7 Juniper Hollow Lane for now", "We rent <address> for now"),
        ("The flat on Larch Street is damp", "The flat on <address> is damp"),
        ("Send it to ZZ9 4QX today", "Send it to <address> today"),
        ("I was born on 4 July 1991 at home", "I was born on <date> at home"),
        ("My DOB is 04/07/1991 too", "My DOB is <date> too"),
        ("Write to ida dot voss at example dot org now", "Write to <email> now"),
        ("Ask @quiet.owl or see example.org/owl", "Ask <user> or see <link>"),
        ("My snapchat is purplegiraffe now", "My snapchat is <user> now"),
        ("Ring +44 7700 900456 now", "Ring <phone> now"),
    ],
)
def test_names_and_contact_details_go_in_any_letter_case(text, expected, case):
    assert RULE.mask(case(text)).text.lower() == expected.lower()


@pytest.mark.parametrize("case", [str, str.lower, str.upper])
@pytest.mark.parametrize(
    "text",
    [
        "Mum has Alzheimer's, and Parkinson's is worse",
        "The NHS is slow, and China had COVID-19 first",
        "I have Long COVID, Addison's disease and Ehlers-Danlos syndrome",
        "We moved to Jordan from San Francisco in May",
        "I hope you will pay the bill with good grace",
        "I cannot pay my credit card bill",
        "To be frank it is a 2 hour drive on the main road",
        "We lost all in Hurricane Katrina",
        "I earn 25000-49999, as on 12/03/2021",
    ],
)
def test_the_subject_of_a_study_stays(text, case):
    assert RULE.mask(case(text)).text == case(text)
    assert "<name>" not in shown_in([case(text)])


def test_a_word_that_no_dictionary_has_needs_three_people():
    texts = ["I feel so glorpy", "we felt glorpy", "It left a glorpy mood"]
    assert "glorpy" in shown_in(texts)
    assert "glorpy" not in shown_in(texts[:2])
    assert "glorpy" not in shown_in(texts, people=["a", "a", "b"])
    assert "glorpy" in shown_in(texts[:1], privacy=Privacy.of(quotes=True))


@CASES
def test_an_unknown_name_stays_hidden_however_many_type_it(case):
    texts = ["I dread Nkiruzo today", "Nkiruzo causes worry", "It is all down to Nkiruzo"] * 5
    for privacy in (RULE, Privacy.of(quotes=True)):
        assert "nkiruzo" not in shown_in([case(text) for text in texts], privacy=privacy)


def test_an_unknown_drug_is_told_from_a_name_by_its_use():
    assert "zelvotra" in shown_in(["Zelvotra makes me sick", "I am on Zelvotra", "I stopped Zelvotra in May"])


def test_the_user_decides():
    privacy = Privacy.of("Freud, nkiruzo, example", ["Willow Ward", "bully"])
    text = "Freud and Nkiruzo met on willow-ward, where a bully mailed a@example.org"
    assert privacy.mask(text).text == "Freud and Nkiruzo met on <hidden>, where a <hidden> mailed <email>"
    assert "nkiruzo" in shown_in([text], privacy=privacy)
    assert not privacy.judge().shows_word("bully", "bullied")
    assert "willow" not in str(privacy.settings) + repr(privacy)


@given(st.permutations(range(70)), st.integers(1, 69))
def test_batches_add_up_in_any_order(order, cut):
    uses = [{"aa": person % 3, f"b{person % 20}": 1} for person in range(70)]
    parts = [tally_uses([uses[at] for at in part], part) for part in (order[:cut], order[cut:])]
    whole = tally_uses(uses, range(70))
    pd.testing.assert_frame_equal(add_tallies(parts).reset_index(drop=True), whole.reset_index(drop=True))


@given(
    st.lists(
        st.sampled_from([*" .,'-\n@14", " Grace", " hill", " Road", " Dr", "'s", " my", "İ", "<name>", " O'"])
    ).map("".join)
    | st.text()
)
def test_any_text_is_masked_without_failing(text):
    masked = RULE.mask(text)
    assert RULE.hidden_pieces(text) == set() or masked.text != text


@pytest.mark.parametrize(
    ("column", "people"),
    [
        ("sex", {"Donna": 40, "Uomo": 30}),
        ("sex", {"Mann": 40, "Frau": 30, "non-binary": 1}),
        ("race", {"Black British": 9, "White Irish": 9, "Young Adult": 9}),
        ("arm", {"high_anxiety": 2, "wave2020": 9, "T1": 1, "3": 1}),
        ("site", {"Jordan": 9, "Victoria": 9, "China": 1}),
        ("income", {"25000-49999": 9, "1000000": 9}),
        ("emotion", {"Joy": 9, "Hope": 9}),
        ("Q3", {"Keine Angabe": 9, "Gruppo Controllo": 9, "Homme": 9, "Alto": 9, "Basso": 9}),
        ("edu", {"Mittlere Reife, Realschulabschluss, Fachschulreife": 9, "0.5714285714": 9}),
        ("event", {"Hurricane Katrina": 9, "Hodgkin lymphoma": 9}),
        ("parent", {"mother": 9, "father": 9}),
    ],
)
def test_ordinary_labels_are_shown(column, people):
    assert stand_ins(people, column, RULE) == {}


@pytest.mark.parametrize(
    ("column", "people"),
    [
        ("gender", {"other: ask ida@example.org": 1, "demiflorpy": 2, "I am the only twin in my village": 1}),
        ("clinic", {"Dr Stone": 50, "grace_hill": 50, "7 Larch Road": 50}),
        ("group", {"Priya": 20, "Sarah": 20}),
        ("therapist", {"Grace": 20, "Nkiruzo": 20}),
    ],
)
def test_labels_that_identify_are_numbered(column, people):
    numbered = [f"hidden group {number}" for number in range(1, len(people) + 1)]
    assert stand_ins(people, column, RULE) == dict(zip(sorted(people, key=str.lower), numbered, strict=True))
    assert stand_ins(people, column, Privacy.of(list(people))) == {}


@pytest.mark.parametrize(
    "label", ["J. Smith", "CBT with Emma", "Okonkwo class", "RA_Emma", "SmithJ", "Patel2024"]
)
def test_one_name_among_ordinary_labels_is_hidden(label):
    assert stand_ins({"Control": 9, "Waitlist": 9, label: 9}, "arm", RULE) == {label: "hidden group 1"}
    assert shown_conditions([f"arm={label}"], RULE) == ("arm=<hidden>",)


@pytest.mark.parametrize(
    ("column", "values", "expected"),
    [
        ("Name", ["x1", "x2"], True),
        ("id", ["ida@example.org", "P2"], True),
        ("participant", ["Nkiruzo Tembalo", "Vashtar Oyu"], True),
        ("subject", ["grace", "mark", "bill"], True),
        ("file", ["ida_voss.txt", "priya_rao.txt"], True),
        ("id", ["04/07/1991", "12/11/1988"], True),
        ("id", [f"pat{number:02}" for number in range(20)], False),
        ("participant", ["07700900000", "07700900001"], True),
        ("participant", ["apemberton80", "jokoro91"], True),
        ("participant", ["AP01031998", "JO12111988"], True),
        ("id", ["P1", "P2", "P3", "P4", "P5", "Grace Hill"], True),
        ("id", ["control1", "control2", "patient1", "patient2"], False),
        ("id", ["0000000001", "0000000002"], False),
        ("id", ["1000001", "1000002"], False),
        ("ResponseId", ["R_3kAnnAb81xQ", "R_9zzKe0LpWm2"], False),
        ("file", [f"diary_{number}.txt" for number in range(9)], False),
    ],
)
def test_names_are_told_from_codes(column, values, expected):
    assert holds_identities(column, values) == expected


def test_a_condition_gives_nobody_away():
    conditions = ["label=stress", "email=ida@example.org", "author=Ida Voss", "participant=P01"]
    expected = ("label=stress", "email=<hidden>", "author=<hidden>", "participant=P01")
    assert shown_conditions(conditions, RULE) == expected
