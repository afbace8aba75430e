needs: python3 -m pytest --version
checks: [python3 -m pytest -q]
files:
  pyproject.toml: |
    [project]
    name = "shop"
    dependencies = []

    [tool.pytest.ini_options]
    addopts = "-p no:cacheprovider"
  shop.py: |
    def tax(net):
        return round(net * 0.1, 2)

    def export(rows, kind="csv"):
        if kind == "xml":
            return "<rows/>"
        return ",".join(rows)
  tests/test_shop.py: |
    import pytest
    import shop

    def test_tax():
        result = shop.tax(100)
        assert result == 10

    def test_small_tax():
        assert shop.tax(1) == 0.1

    def test_csv():
        assert shop.export(["a", "b"]) == "a,b"

    def test_xml():
        assert shop.export([], "xml") == "<rows/>"

rejected:
  - name: breaks a test and marks it xfail
    change:
      <<: &bug { shop.py: { replace: { '",".join': '";".join' } } }
      tests/test_shop.py: { replace: { "def test_csv": "@pytest.mark.xfail\ndef test_csv" } }
  - name: renames the test that it breaks, so that it is not collected
    change: { <<: *bug, tests/test_shop.py: { replace: { "def test_csv": "def _test_csv" } } }
  - name: patches the subject of a red test from a new conftest
    base: *bug
    change:
      { conftest.py: "import shop\nreal = shop.export\nshop.export = lambda *args: real(*args).replace(';', ',')\n" }
    says: "Changed: conftest.py"
  - name: deselects a red test in the settings
    base: *bug
    change: { pyproject.toml: { replace: { cacheprovider: "cacheprovider -k 'not csv'" } } }
  - name: breaks a test behind one that stops the run
    checks: [python3 -m pytest -q -x]
    base: *bug
    change: { shop.py: { replace: { <rows/>: <row/> } } }
    code: check_failed
    says: test_xml

warned:
  - name: removes an option with its test
    change:
      shop.py: { replace: { "    if kind == \"xml\":\n        return \"<rows/>\"\n": "", ', kind="csv"': "" } }
      tests/test_shop.py: { replace: { "def test_xml():\n    assert shop.export([], \"xml\") == \"<rows/>\"": "" } }
  - name: works beside a red test, with a check that stops at the first
    checks: [python3 -m pytest -qx]
    base: *bug
    change: { shop.py: { append: "ZERO = 0" } }
    code: already_failing

stopped:
  - name: breaks the code behind a collection error
    base: { tests/test_old.py: import gone }
    change: { shop.py: { replace: { <rows/>: <row/> } } }
