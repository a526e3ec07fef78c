"""tools/admit_release.py writes this file."""

RELEASES = (
    "18.0.0",
    "18.0.1",
    "18.1.0",
    "18.1.1",
    "18.1.2",
    "18.1.3",
    "18.2.0",
    "18.3.0",
    "18.4.0",
    "19.0.0",
    "20.0.0",
    "20.1.0",
)
# The CRC-32 of each source, beside the first release that has it.
CHECKSUMS = {
    "inmanta.ast.statements.call": (
        0x196E01E9,  # 18.0.0
        0x6A9DBD3B,  # 18.1.0
    ),
    "inmanta.ast.type": (
        0xAAA8B204,  # 18.0.0
        0xD44BBFE1,  # 18.1.0
        0xC3E0841D,  # 18.4.0
    ),
    "inmanta.execute.proxy": (
        0xA023AD04,  # 18.0.0
        0xE450C94D,  # 18.1.0
    ),
    "inmanta.export": (
        0xEC9C52D2,  # 18.0.0
        0x1E28202D,  # 20.0.0
    ),
    "inmanta.loader": (
        0x2E90AFB2,  # 18.0.0
        0xA305137E,  # 20.0.0
        0xC1207E8C,  # 20.1.0
    ),
    "inmanta.module": (
        0x13239598,  # 18.0.0
        0x80B45F80,  # 18.2.0
        0x0C2C3B56,  # 20.0.0
        0x67982A3A,  # 20.1.0
    ),
    "inmanta.plugins": (
        0xEAB0BA24,  # 18.0.0
        0x91A02F69,  # 18.1.0
        0xF8ED3BF2,  # 18.4.0
        0xEDB131EA,  # 20.0.0
        0x93EB4F3A,  # 20.1.0
    ),
    "inmanta.references": (
        0x38124539,  # 18.0.0
        0x22527940,  # 18.1.0
        0x85660270,  # 18.3.0
    ),
    "inmanta.resources": (
        0x1CC91AE3,  # 18.0.0
        0x20351971,  # 18.2.0
        0x91EAE6E6,  # 18.3.0
    ),
}
