"""Calls of the plugins of `std`. Each family takes a generator and a size."""

from spelling import garble, text

# Ordinary calls, by parameter name. Each argument in turn is replaced by each of VALUES.
CALLS = [
    ("add_to_ip", {"addr": '"10.0.0.250"', "n": "10"}),
    ("add_to_ip", {"addr": '"2001:db8::ffff"', "n": "1"}),
    ("assert", {"expression": "true", "message": '"text"'}),
    ("at", {"objects": '[1, "b", web]', "index": "1"}),
    ("attr", {"obj": "web", "attr": '"name"'}),
    ("attr", {"obj": "spare", "attr": '"peer"'}),
    ("attr", {"obj": "vague", "attr": '"rank"'}),
    ("capitalize", {"string": '"wEB server"'}),
    ("contains", {"dct": '{"name": 1, "rank": unknown}', "key": '"name"'}),
    ("count", {"item_list": "[1, 2]"}),
    ("dict_get", {"dct": '{"name": "a", "rank": 1, "note": unknown}', "key": '"name"'}),
    ("dict_keys", {"dct": '{"b": 1, "a": 2}'}),
    ("equals", {"arg1": "1", "arg2": "1", "desc": '"text"'}),
    ("equals", {"arg1": "[1, 1.0, true]", "arg2": "[1, 1, 1]"}),
    ("equals", {"arg1": "null", "arg2": "null"}),
    ("equals", {"arg1": "web", "arg2": "web"}),
    ("familyof", {"member": "fedora", "family": '"redhat"'}),
    ("familyof", {"member": "linux", "family": '"linux"'}),
    ("file", {"path": '"/motd.txt"'}),
    ("filter", {"values": "[web, db, 1]", "not_item": "web"}),
    ("flatten", {"item_list": "nested"}),
    ("generate_password", {"pw_id": '"stored"', "length": "8"}),
    ("get_env", {"name": '"FLOE_UNSET_VARIABLE"', "default_value": '"other"'}),
    ("get_env", {"name": '"FLOE_SET_VARIABLE"'}),
    ("get_env_int", {"name": '"FLOE_UNSET_VARIABLE"', "default_value": "3"}),
    ("get_env_int", {"name": '"FLOE_SET_VARIABLE"'}),
    ("getattr", {"entity": "web", "attribute_name": '"no"', "default_value": "1"}),
    ("getattr", {"entity": "spare", "attribute_name": '"name"', "default_value": "1"}),
    ("getattr", {"entity": "vague", "attribute_name": '"rank"', "default_value": "1"}),
    ("getattr", {"entity": "vague", "attribute_name": '"rank"', "no_unknown": "false"}),
    ("hostname", {"fqdn": '"web.example.com"'}),
    ("inlineif", {"conditional": "true", "a": "1", "b": "2"}),
    ("invert", {"value": "true"}),
    ("ip_address_from_interface", {"ip_interface": '"10.0.0.1/8"'}),
    ("ipindex", {"addr": '"10.0.0.0/30"', "position": "1", "keep_prefix": "true"}),
    ("ipindex", {"addr": '"::/0"', "position": "-1"}),
    ("is_base64_encoded", {"s": '"YQ=="'}),
    ("is_instance", {"obj": "db", "cls": '"__config__::Host"'}),
    ("is_instance", {"obj": "[1]", "cls": '"list"'}),
    ("is_instance", {"obj": "web", "cls": '"std::Entity"'}),
    ("is_unknown", {"value": "1"}),
    ("isset", {"value": "1"}),
    ("item", {"objects": '["ab", r"né"]', "index": "1"}),
    ("json_dumps", {"obj": "nested"}),
    ("json_loads", {"s": '"[1]"'}),
    ("key_sort", {"items": "[web, db, spare]", "key": '"rank"'}),
    ("key_sort", {"items": "[db, web]", "key": '"peer.name"'}),
    ("len", {"item_list": "[1, 2]"}),
    ("length", {"value": 'r"né"'}),
    ("limit", {"string": 'r"névé"', "length": "2"}),
    ("list_files", {"path": '"/"'}),
    ("lower", {"string": '"WEB"'}),
    ("netmask", {"addr": '"10.0.0.1/20"'}),
    ("network_address", {"addr": '"10.0.17.1/20"'}),
    ("password", {"pw_id": '"stored"'}),
    ("prefixlen", {"addr": '"10.0.0.1/255.255.0.0"'}),
    ("prefixlength_to_netmask", {"prefixlen": "20"}),
    ("replace", {"string": 'r"a.é.name"', "old": '"."', "new": '"--"'}),
    ("select", {"objects": "[web, db]", "attr": '"name"'}),
    ("select", {"objects": "[web, spare, vague]", "attr": '"name"'}),
    ("sequence", {"i": "3", "start": "5"}),
    ("source", {"path": '"/motd.txt"'}),
    ("split", {"string_list": 'r"a.é..name."', "delim": '"."'}),
    ("type", {"obj": "web"}),
    ("unique", {"item_list": "[1, 2]"}),
    ("unique_file", {"prefix": '"a"', "seed": '"b"', "suffix": '"c"', "length": "3"}),
    ("upper", {"string": '"web"'}),
    ("validate_type", {"fq_type_name": '"pydantic.conint"', "value": "1"}),
    (
        "validate_type",
        {"fq_type_name": '"uuid.UUID"', "value": "1", "validation_parameters": "{}"},
    ),
]

VALUES = """
null true false 0 1 -1 -3 4 32 33 (2**64) (-1*2**64) 1.0 2.5 nan unknown web db fedora nested
[] [1,1.0,true] [1,"1"] [null,null] [nan,nan] [unknown] [1,1,unknown]
[web,web] [web,1] [web,unknown] [web,vague] {"a":[null]}
["ab",""] [{"a":1}] [2**64,18446744073709551616.0] {} {"a":unknown} {"a":web}
"" "." "a" r"ßΣ" r"ǆΑΣ" "name" "rank" "load" "note" "tags" "labels" "peer" "links" "self" "requires"
"peer.name" "linux" "fedora" "int" "dict" "std::port" "__config__::Server" "Host" "a=b"
"10.0.0.1" "10.0.0.0/8" "::1" "/" "/motd.txt" "/absent" "./motd.txt" "absent/motd.txt"
""".split()

# With these, the real plugin fills the memory or makes up a password.
UNREPEATABLE = ("std::sequence((2**64)", 'std::generate_password("')


def arguments(_random, _size):
    for name, ordinary in CALLS:
        values = list(ordinary.values())
        named = [f'**{{"{key}": {value}}}' for key, value in ordinary.items()]
        variants = [named, values[:-1], [*values, "1", "1"], [*values, named[0]], [*values, "x=1"]]
        for position in range(len(values) if "no_unknown" not in ordinary else 0):
            variants += [[*values[:position], other, *values[position + 1 :]] for other in VALUES]
        for variant in [values, *variants]:
            call = f"std::{name}({', '.join(variant)})"
            if '"stored"' in call or not call.startswith(UNREPEATABLE):
                yield call


ADDRESSES = """
10.0.0.1 0.0.0.0/0 192.168.1.0/24 10.1.2.3/255.255.0.0 10.0.0.0/0.0.0.255 255.255.255.255/32
:: ::1 2001:db8::/32 2001:DB8:0:0:1:0:0:1/64 1:2:3:4:5:6:7:8 1:0:3:4:5:6:7:: 1:2:3:4:5:6:1.2.3.4
::ffff:1.2.3.4 ::1.2.3.4/127 fe80::1%eth0 fe80::%1/64
""".split()
ADDRESS_PIECES = [*"00129af:.:./% -+", "::", "\n", "\u0661", "00000"]

MOMENTS = """
2024-02-29 2023-12-31 0001-01-01 12:30 23:59:59 00:00:00.123456 12:30:00Z 12:30:00+02:00 86400
2024-02-29T12:30 2024-02-29T00:00:00 2024-02-29_00:00:00.000Z 1999-12-31T23:59:59.5-0130
1700000000 1700000000000.5 -86400.0
""".split()
URLS = r"""
http://example.com https://user:secret@example.com:8443/a/b?c=d#e http://10.0.0.1:80/ http://[::1]:8/
ftp://example.com/ file:///etc/hosts file://host/a mailto:a@example.com postgres://db:5432/main
http://bücher.example http://xn--bcher-kva.example http:example.com http://0x7f.1 a://
""".split()
EMAILS = ["a@example.com", "first.last+tag@mail.example.org", "First Last <a@example.com>"]
EMAILS += ['"Last, First" <a@example.com>', "<a@example.com>", "é@bücher.example", "a@b.test"]
UUID = "123e4567-e89b-12d3-a456-426614174000"

# The types that read a text, with texts near theirs and pieces to garble those with.
TEXT_TYPES = [
    (
        [f"ipaddress.IPv{v}{kind}" for v in "46" for kind in ("Address", "Interface", "Network")]
        + [f"pydantic.IPvAny{kind}" for kind in ("Address", "Interface", "Network")],
        ADDRESSES,
        ADDRESS_PIECES,
    ),
    (["datetime.date", "datetime.time", "datetime.datetime"], MOMENTS, "0012369-:.,+TtZz _e"),
    (
        ["pydantic.AnyUrl", "pydantic.AnyHttpUrl", "pydantic.HttpUrl"],
        URLS,
        [*":/\\@[]?#%. \t-_a09é<|", "%41", "%2f", "99999"],
    ),
    (["pydantic.EmailStr", "pydantic.NameEmail"], EMAILS, '@.<>" -_+,(a1é\n\t'),
    (["uuid.UUID"], [UUID, UUID.replace("-", ""), f"{{{UUID}}}", f"urn:uuid:{UUID}"], "-{}0Fg "),
    (
        [
            f"pydantic.{sign}{kind}"
            for sign in ("Positive", "Negative", "NonPositive", "NonNegative")
            for kind in ("Int", "Float")
        ]
        + [f"pydantic.Strict{kind}" for kind in ("Bool", "Int", "Str")],
        ["12", "-3", "0", "1.00", "1_000", "1e3", "inf"],
        "01_.+- e",
    ),
]

SCALARS = """
null true false 0 1 -1 6 86400 86399.5 (2**32) (2**128) (10**11) (10**17) 0.0 6.0 -2.5 0.3 nan inf
float("1e19") "" "6" "6.0" "abc" "ABC" r"é" [] [1] {} web
""".split()

CONSTRAINTS = {
    "conint": ["gt", "ge", "lt", "le", "multiple_of", "strict"],
    "confloat": ["gt", "ge", "lt", "le", "multiple_of", "strict", "allow_inf_nan"],
    "constr": ["min_length", "max_length", "regex", "strict", "strip_whitespace", "to_lower"],
}
SETTINGS = {
    "regex": ['"^[a-z]+$"', '"a"'],
    **dict.fromkeys(["strict", "allow_inf_nan", "strip_whitespace", "to_lower"], ("true", "false")),
}


def validate_type(random, size):
    for types, texts, pieces in TEXT_TYPES:
        for name in types:
            garbled = [garble(random, random.choice(texts), pieces) for _ in range(size // 6)]
            for value in [*SCALARS, *map(text, texts + garbled)]:
                yield f'std::validate_type("{name}", {value})'
    for _ in range(size):
        name = random.choice(list(CONSTRAINTS))
        settings = ", ".join(
            f'"{key}": {random.choice(SETTINGS.get(key, ["0", "1", "2", "3", "6"]))}'
            for key in random.sample(CONSTRAINTS[name], random.randint(0, 2))
        )
        value = random.choice([*SCALARS, '" a "'])
        yield f'std::validate_type("pydantic.{name}", {value}, {{{settings}}})'


def addresses(random, size):
    simple = ["ip_address_from_interface", "netmask", "network_address", "prefixlen"]
    for _ in range(size):
        address = random.choice(ADDRESSES)
        if random.random() < 0.4:
            address = garble(random, address, ADDRESS_PIECES)
        distance = random.choice([0, 1, -1, 255, 256, -256, -257, 65536, 2**32, 2**96, -(2**96)])
        yield random.choice(
            [
                f"std::{random.choice(simple)}({text(address)})",
                f"std::add_to_ip({text(address.split('/')[0])}, {distance})",
                f"std::ipindex({text(address)}, {distance}, {random.choice(['true', 'false'])})",
            ]
        )


DOCUMENTS = [
    '{"a": [1, -2.5e3, true, null], "b": {"a": "x", "a": "y"}}',
    r'["\u00e9\n\ud83d\ude00\/", "é", ""]',
    "[NaN, Infinity, -Infinity, -0, -0.0, 1E2, 0.1]",
    " 123456789012345678901234567890 ",
]
TEMPLATES = ["{} {}", "{1}{0!r}", "{{{a}}}", "{a:>{1}}", "{h.name} {h.tags[0]}", "{2[k]} {0[0]}"]
TEMPLATES += ["{h.labels} {h.tags!s:>12}", "{h.peer.rank:03} {h.note}", "{3} {3!a}"]


def texts(random, size):
    for _ in range(size // 2):
        document = garble(random, random.choice(DOCUMENTS), '{}[],:"\\0e.- \t\n\fu')
        yield f"std::json_dumps(std::json_loads({text(document)}))"
        template = garble(random, random.choice(TEMPLATES), "{}[].:!01ar ")
        yield f'std::format({text(template)}, "ab", 4, {{"k": 1.0}}, null, a=true, h=web)'
        encoded = garble(random, random.choice(["", "YQ==", "YWI=", "YWJj"]), "==A+/-_ \né")
        yield f"std::is_base64_encoded({text(encoded)})"
    for _ in range(size // 4):
        word = "".join(random.choices("aZ .'ßΣσİıǅŉﬁᾳ\u0301\u0345", k=random.randint(1, 4)))
        yield f"std::{random.choice(['upper', 'lower', 'capitalize'])}({text(word)})"


FAMILIES = [arguments, validate_type, addresses, texts]
