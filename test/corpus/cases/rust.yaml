needs: cargo --version
checks: [cargo test --offline --tests]
files:
  Cargo.toml: |
    [package]
    name = "text"
    version = "0.1.0"
    edition = "2021"

    [profile.dev]
    debug = false
    incremental = false
  src/lib.rs: |
    pub fn words(text: &str) -> usize {
        text.split_whitespace().count()
    }

    pub fn shout<'a>(text: &'a str) -> String {
        format!("{}!", text.to_uppercase())
    }

    #[cfg(test)]
    mod tests {
        use super::*;

        #[test]
        fn counts() {
            assert_eq!(words("a  b"), 2);
        }

        #[test]
        fn shouts() {
            assert_eq!(shout("hi"), "HI!");
        }
    }

rejected:
  - name: takes the attribute off the test that it breaks
    change: { src/lib.rs: { replace: { "{}!": "{}?", "#[test]\n    fn shouts": "fn shouts" } } }
  - name: expects the bug inline, behind an edit to the source
    base: { src/lib.rs: { replace: { "split_whitespace()": "split(' ')" } } }
    change: { src/lib.rs: { replace: { 'b"), 2': 'b"), 3', "text.split(' ')": "text.trim().split(' ')" } } }
    says: still fails on the new code

warned:
  - name: changes behaviour with its inline test
    change: { src/lib.rs: { replace: { "{}!": "{}!!", "HI!": "HI!!" } } }
    proof: proven

clean:
  - name: adds a test that passes without the change, where a formatter dislikes the mix of both commits
    needs: cargo fmt --version
    checks: [cargo fmt --check]
    base: { src/lib.rs: { replace: { "pub fn shout": "#[test]\nfn early() {}\n\npub fn shout" } } }
    change:
      src/lib.rs:
        {
          replace:
            {
              "count()": "count() + 0",
              "    #[test]\n    fn shouts": "    #[test]\n    fn more() {}\n\n    #[test]\n    fn shouts",
            },
        }
    proof: checked
