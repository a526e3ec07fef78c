import cryptography
from inmanta.plugins import plugin


@plugin
def subject_field() -> str:
    return next(name for name in dir(cryptography.x509.NameOID) if name.startswith("COMMON"))
