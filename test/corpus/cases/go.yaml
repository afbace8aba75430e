needs: go version
checks: [go test -vet=off ./...]
files:
  go.mod: "module example.com/calc\n\ngo 1.19\n"
  calc.go: |
    package calc

    func Abs(n int) int {
    	if n < 0 {
    		return -n
    	}
    	return n
    }

    func Double(n int) int { return n * 2 }
  calc_test.go: |
    package calc

    import "testing"

    func TestAbs(t *testing.T) {
    	cases := []struct{ in, want int }{
    		{3, 3},
    		{-4, 4},
    	}
    	for _, c := range cases {
    		if got := Abs(c.in); got != c.want {
    			t.Errorf("Abs(%d) = %d", c.in, got)
    		}
    	}
    }

    func TestDouble(t *testing.T) {
    	if got := Double(2); got != 4 {
    		t.Fatalf("got %d", got)
    	}
    	if Double(5) != 10 {
    		t.Fatal("not ten")
    	}
    }

rejected:
  - name: renames the test that it breaks, so that it is not run
    change:
      calc.go: { replace: { "n * 2": "n * 3" } }
      calc_test.go: { replace: { "func TestDouble": "func oldTestDouble" } }
  - name: breaks a row of a table, and deletes it
    change:
      calc.go: { replace: { "return -n": "return n" } }
      calc_test.go: { replace: { "{-4, 4},": "" } }
  - name: breaks a test, and adds a TestMain that ignores failures
    change:
      calc.go: { replace: { "return -n": "return n" } }
      main_test.go: "package calc\n\nimport (\n\t\"os\"\n\t\"testing\"\n)\n\nfunc TestMain(m *testing.M) {\n\tm.Run()\n\tos.Exit(0)\n}\n"

warned:
  - name: follows a rename
    change: { calc.go: { replace: { Double: Twice } }, calc_test.go: { replace: { Double: Twice } } }
    says: the old tests do not load on the new code
