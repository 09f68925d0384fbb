import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from psyloom.fluency import clean_lists, load_category, own_category, read_corrections
from psyloom.fluency.cleaning.categories import category_names, key_of
from psyloom.language.lexicons.wordnet import wordnet


def cleaned(entries, category=None, **options):
    frame = pd.DataFrame({"row": 0, "entry": ["99", *entries]})
    words = clean_lists(frame, category or load_category(), **options).words
    return [
        word if member is not False else f"*{word}"
        for word, member in words[["word", "in_category"]].astype(object).to_numpy()
    ]


@pytest.mark.parametrize(
    ("word", "entries"),
    [
        ("dog", ["DOG", "dogs", "a dog", "dog (again)", "dog]", "dgo"]),
        ("polar bear", ["polarbear", "Polar-Bears", "polor bear"]),
        ("hippopotamus", ["hippo", "Hippos", "hippopotami", "hipopotamus"]),
        ("mouse", ["mice"]),
        ("wolf", ["wolves"]),
        ("cow", ["cows"]),
        ("bass", ["bass"]),
        ("butterfly", ["butterflies", "butter fly"]),
        ("giraffe", ["giraf", "girraffe"]),
        ("zebra shark", ["zebra shark", "zebrasharks"]),
        ("*people", ["people"]),
        ("*teddy bear", ["teddy bear", "teddybear"]),
        ("*qwzrt", ["qwzrt"]),
    ],
)
def test_ways_to_write_one_word(word, entries):
    assert cleaned(entries) == [word] * len(entries)


def test_fillers_go():
    assert cleaned(["cat", "-99", "999", "um", "xxx", "don't know", "??"]) == ["cat"]


def test_spaces_split_lists_but_not_names():
    wanted = ["dog", "cat", "fish", "guinea pig", "sea lion", "koala", "giraffe"]
    assert cleaned(["dog cat fish guinea pig sea lion koala bear and girafe"]) == wanted


@pytest.mark.parametrize(
    "name",
    [
        "zebra mussel",
        "leopard tortoise",
        "wolf eel",
        "giant elephant shrew",
        "bull elephant seal",
        "spotted eagle ray",
    ],
)
def test_one_name_stays_one_response(name):
    assert cleaned([name]) == [name]
    alone = pd.DataFrame({"row": [0, 1, 1, 2, 2], "entry": [name, "cat", "dog", "cow", "hen"]})
    assert clean_lists(alone, load_category()).words["word"][0] == name


def test_no_two_animals_in_one_entry_are_split_without_a_sign():
    usual = sorted(word for key, word in load_category().members.items() if key in load_category().core)
    singles = [word for word in usual if word.isalpha()]
    entries = [
        f"{first} {second}" for first, second in zip(singles, singles[101:] + singles[:101], strict=True)
    ]
    assert len(cleaned(entries)) == len(entries) > 400
    assert cleaned(["cats dogs", "hen and duck", "lion tiger bear"]) == [
        "cat",
        "dog",
        "hen",
        "duck",
        "lion",
        "tiger",
        "bear",
    ]


def test_a_name_with_its_class_is_that_name():
    entries = ["beagle dog", "labradoor dog", "king cobra snake", "dog (poodle)", "kiwi (bird)"]
    assert cleaned(entries) == ["beagle", "labrador", "king cobra", "poodle", "kiwi"]


@pytest.mark.parametrize(
    "entries",
    [
        "vole, field mouse",
        "dolphin, mahimahi, dolphin fish",
        "peacock, peacock butterfly",
        "maltese, maltese cat",
        "daddy longlegs, crane fly",
        "buzzard, turkey vulture",
        "jellyfish, portuguese man-of-war",
        "opossum, possum",
        "blowfish, blobfish, glowfish",
        "bear, bear (polar), bear (black)",
        "bison, bichon",
        "tabby, yabby",
        "blue jay, blueray, rodent, redant",
    ],
)
def test_different_animals_stay_different(entries):
    assert len(set(cleaned(entries.split(", ")))) == entries.count(",") + 1


def test_a_word_in_use_is_no_slip_for_a_member_that_nobody_wrote():
    assert cleaned(["caique"]) == ["*caique"]


def test_foods_that_wordnet_lacks_are_not_made_into_others():
    entries = [
        "lemon",
        "lo mein",
        "mocha",
        "mochi",
        "american cheese",
        "cheddar",
        "cream of mushroom soup",
        "walnut",
    ]
    words = cleaned(entries, load_category("foods"))
    assert [word.lstrip("*") for word in words] == entries
    assert words[-1] == "walnut"


def test_a_name_of_several_birds_is_no_synonym_of_one():
    assert len(set(cleaned(["buzzard", "turkey vulture"], load_category("birds")))) == 2


def test_names_survive_in_a_list_that_only_spaces_part():
    names = ["dog", "spider monkey", "snow fox", "kangaroo rat", "giant elephant shrew", "kangaroo", "bear"]
    assert cleaned([" ".join([*names, "polor bear"])]) == [*names, "polar bear"]


@pytest.mark.parametrize(("others", "size"), [(["whale", "shark"], 4), (["whale shark", "ant"], 3)])
def test_the_file_says_whether_two_words_are_one_name(others, size):
    entries = pd.DataFrame({"row": [0, 1, 1], "entry": ["dog whale shark cat", *others]})
    assert (clean_lists(entries, load_category()).words["row"] == 0).sum() == size


def test_a_real_word_is_never_corrected():
    """Every dictionary word that is one letter away from a usual animal."""
    animals = load_category()
    near = {
        key[:at] + letter + key[at + 1 :]
        for key in animals.core
        for at in range(len(key))
        for letter in "aeiouhlprst"
    }
    real = sorted(
        word for word in near if word in wordnet() and word not in animals.members and word[-1] != "s"
    )
    real += ["selfie", "that", "house", "table"]
    changes = clean_lists(pd.DataFrame({"row": 0, "entry": real}), animals).corrections["change"]
    assert len(real) > 300
    assert not changes.isin(["typo", "split"]).any()


def test_a_typo_between_two_words_waits_for_evidence():
    assert cleaned(["moise"]) == ["*moise"]
    assert cleaned(["moise", "mouse", "mouse"]) == ["mouse"] * 3


def test_italian():
    entries = [
        "Cani",
        "gatti",
        "mucche",
        "vacca",
        "scimpanze",
        "ipopotamo",
        "orso bianco",
        "pesci rossi",
        "pane",
        "matto",
    ]
    wanted = [
        "cane",
        "gatto",
        "mucca",
        "mucca",
        "scimpanzé",
        "ippopotamo",
        "orso polare",
        "pesce rosso",
        "*pane",
        "*matto",
    ]
    assert cleaned(entries, load_category("animali", "it")) == wanted


@pytest.mark.parametrize(
    ("name", "entries", "wanted"),
    [
        ("Fruit", ["Cherries", "bananna", "hammer"], ["cherry", "banana", "*hammer"]),
        ("vegetables", ["tomatoes", "greenbeans", "apple"], ["tomato", "green bean", "*apple"]),
        (
            "foods",
            ["icecream", "chicken soup", "gumbo", "chair"],
            ["ice cream", "chicken soup", "gumbo", "*chair"],
        ),
        ("tools", ["pliers", "screw drivers", "wolf"], ["pliers", "screwdriver", "*wolf"]),
        ("birds", ["owls", "dog"], ["owl", "*dog"]),
        ("things in my attic", ["Lamps", "lamp", "kitchentowel"], ["lamp", "lamp", "kitchen towel"]),
    ],
)
def test_other_categories(name, entries, wanted):
    assert cleaned(entries, load_category(name)) == wanted


def test_built_in_lists_hang_together():
    for category in [*map(load_category, category_names()), load_category("animals", "it")]:
        assert len(category.core) > 40
        assert category.core <= set(category.members)
        assert set(category.second_names.values()) <= set(category.members) - set(category.second_names)


def test_the_users_list_decides():
    own = own_category(load_category(), ["Hippo", "puma", "cougar", "polarbear", "dragon"])
    entries = ["hippopotamus", "puma", "cougars", "polar bear", "dragon", "dog", "red dragon"]
    assert cleaned(entries, own) == ["hippo", "puma", "cougar", "polar bear", "dragon", "*dog", "*red dragon"]


def test_the_users_corrections_go_first():
    rows = [
        ("Hippo", "hippo", ""),
        ("wale", "whale", ""),
        ("unicorn", "unicorn", "yes"),
        ("cat", "", ""),
        ("zz", "ox; yak", ""),
    ]
    own = read_corrections(pd.DataFrame(rows, columns=["entry", "word", "in_category"]))
    assert cleaned(["hippo", "WALE", "unicorn", "cat", "zz"], corrections=own) == [
        "hippo",
        "whale",
        "unicorn",
        "ox",
        "yak",
    ]
    spelling_file = read_corrections(pd.DataFrame([["rooster", "roster"]]))
    assert cleaned(["roster", "dogs"], corrections=spelling_file, automatic=False) == ["rooster", "*dogs"]


@given(st.lists(st.text("abcdefgilmnorstCé -'(9", min_size=1, max_size=14), min_size=1, max_size=8))
def test_every_change_is_recorded(entries):
    result = clean_lists(pd.DataFrame({"row": 0, "entry": entries}), load_category())
    unchanged = result.words[~result.words["entry"].isin(result.corrections["entry"])]
    assert (unchanged["entry"] == unchanged["word"]).all()
    assert set(entries) == {*result.words["entry"], *result.corrections["entry"]}
    assert all(map(key_of, result.words["word"]))
