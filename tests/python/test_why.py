"""`floe why`, where the id of a resource comes from a module's code."""

from conftest import run

CODE = """
from inmanta.resources import Resource, resource

@resource("__config__::Account", agent="host.name", id_attribute="login")
class Account(Resource):
    fields = ("name",)

    @staticmethod
    def get_login(_, account):
        return account.name.upper()

@plugin
def allocate() -> "int":
    open("ledger", "a").write("x")
    return 1000
"""
MODEL = """
entity Host:
    string name
end
entity Account:
    string name
    int uid
end
Account.host [1] -- Host
implement Host using std::none
implement Account using std::none
next_free = probe::allocate()
Account(name="ann", host=Host(name="web"), uid=0)
Account(name="ann", host=Host(name="db"), uid=next_free)
"""


def test_an_id_is_that_of_the_export_and_the_project_stays_as_it_is(make_project):
    project = make_project(MODEL, CODE)
    shown = run("floe", "why", "__config__::Account[db,login=ANN].uid", cwd=project).stdout
    assert ".uid = 1000\n" in shown and "probe::allocate()" in shown
    refused = run("floe", "why", "__config__::Account[mail,login=ANN]", cwd=project, status=1)
    assert "no resource with this id" in refused.stderr
    assert not (project / "ledger").exists()
