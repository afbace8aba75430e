# What a build of 66bb37f stored for nine stand-in tasks, after run, accept, submit, a stopped worker and cancel: its Redis keys
# (without expiring receipts and BullMQ's events), its files, and `git fast-export --all`. Users have such state: never edit it.
redis:
  swarm:projects:
    hash:
      CLONE_NAME: ROOT_FOLDER/home/shop
  swarm:CLONE_NAME:files:
    hash:
      04183e2399c7: 20261231-done-0c7a
      25bedcd8d76a: 20261231-warned-cc99
      8f642da948e6: 20261231-rejected-5eb3
      aae4eaa3a8e2: 20261231-blocked-ecf6
      8f2f9d3eca50: 20261231-accepted-5f2e
      2f55b8756d6f: 20261231-interrupted-c879
      644527c0b0a6: 20261231-queued-df6a
      c3b007b6fda3: 20261231-waiting-1698
      ba7bc2ee7b9d: 20261231-cancelled-fa49
  swarm:CLONE_NAME:ids:
    zset:
      20261231-accepted-5f2e: "0"
      20261231-blocked-ecf6: "0"
      20261231-cancelled-fa49: "0"
      20261231-done-0c7a: "0"
      20261231-interrupted-c879: "0"
      20261231-queued-df6a: "0"
      20261231-rejected-5eb3: "0"
      20261231-waiting-1698: "0"
      20261231-warned-cc99: "0"
  swarm:CLONE_NAME:latest-run:
    string: 20261231-run-88d0
  swarm:CLONE_NAME:names:
    hash:
      done: 20261231-done-0c7a
      warned: 20261231-warned-cc99
      rejected: 20261231-rejected-5eb3
      blocked: 20261231-blocked-ecf6
      accepted: 20261231-accepted-5f2e
      interrupted: 20261231-interrupted-c879
      queued: 20261231-queued-df6a
      waiting: 20261231-waiting-1698
      cancelled: 20261231-cancelled-fa49
  swarm:CLONE_NAME:needed-by:20261231-queued-df6a:
    set:
      - 20261231-waiting-1698
  swarm:CLONE_NAME:needed-by:20261231-rejected-5eb3:
    set:
      - 20261231-blocked-ecf6
  swarm:CLONE_NAME:open:20261231-run-88d0:
    set:
      - 20261231-queued-df6a
      - 20261231-waiting-1698
  swarm:CLONE_NAME:open:20261231-run-cbb4:
    set:
      - 20261231-interrupted-c879
  swarm:CLONE_NAME:retained:
    zset:
      20261231-warned-cc99: "1798756113431"
      20261231-rejected-5eb3: "1798756113458"
      20261231-blocked-ecf6: "1798756113468"
      20261231-done-0c7a: "1798756113505"
      20261231-accepted-5f2e: "1798756114281"
      20261231-cancelled-fa49: "1798756117197"
  swarm:CLONE_NAME:run:20261231-run-8556:
    list:
      - 20261231-done-0c7a
      - 20261231-warned-cc99
      - 20261231-rejected-5eb3
      - 20261231-blocked-ecf6
      - 20261231-accepted-5f2e
  swarm:CLONE_NAME:run:20261231-run-88d0:
    list:
      - 20261231-queued-df6a
      - 20261231-waiting-1698
      - 20261231-cancelled-fa49
  swarm:CLONE_NAME:run:20261231-run-cbb4:
    list:
      - 20261231-interrupted-c879
  swarm:CLONE_NAME:task:20261231-accepted-5f2e:
    hash:
      record: '{"format":1,"id":"20261231-accepted-5f2e","title":"Do accepted","digest":"5c3f5bf63cbd64f51628b71cea53ab4f4294ca4650dbaf04c9d689e5c7d492c5","settings":{"agents":[{"name":"stand-in","command":["stand-in"],"env":["SCRATCH"]}],"base":"HEAD","timeoutMs":1800000,"attempts":1,"priority":0,"network":false,"setup":[],"copy":[],"env":[],"checks":[{"run":"echo looked; grep -q a a.txt","source":"project"}],"scope":["docs/"],"allow":[],"repeat":false,"sandbox":{"write":[]},"needs":[],"locks":[],"teardown":[],"lfs":"content","minFreeDiskBytes":1073741824,"prices":{},"notify":"each","land":false},"name":"accepted","file":"ROOT_FOLDER/home/shop/tasks/accepted.md","run":"20261231-run-8556","origin":{"clone":"CLONE_NAME","checkout":"ROOT_FOLDER/home/shop","roots":["ROOT_FOLDER/home/shop"],"home":"ROOT_FOLDER/home"},"pinned":"047961cd131ad4710e793152f214171bd64816b0","baseBranch":"main","place":4,"base":"047961cd131ad4710e793152f214171bd64816b0","needs":[],"submittedAt":"2026-12-31T22:28:32.271Z","updatedAt":"2026-12-31T22:28:34.281Z","revision":5,"turn":1,"round":1,"state":{"kind":"completed","commit":"102d2091de473f0afac492a2010ab7c269570fb8","proof":"accepted","acceptedBecause":"The scope was too narrow"},"attempts":[{"number":1,"round":1,"agent":"stand-in","clone":"CLONE_NAME","worktree":"ROOT_FOLDER/state/clones/CLONE_NAME/worktrees/a1aa82c2-4","mark":4227241490067,"start":"047961cd131ad4710e793152f214171bd64816b0","startedAt":"2026-12-31T22:28:32.403Z","outcome":"rejected","findings":[{"code":"out_of_scope","severity":"error","message":"outside the task''s scope: accepted.txt","path":"accepted.txt"}],"diffstat":{"files":1,"insertions":1,"deletions":0},"snapshot":{"ref":"refs/swarm/20261231-accepted-5f2e/1","commit":"102d2091de473f0afac492a2010ab7c269570fb8","tree":"fb5fa860f775650fb4433378a7fc057c4fdf5a7a"},"risk":"Little was tried.","endedAt":"2026-12-31T22:28:33.364Z"}]}'
      branch:CLONE_NAME: 102d2091de473f0afac492a2010ab7c269570fb8
      text: |-
        # Do accepted

        ```sh
        echo accepted > accepted.txt; report accepted.txt
        ```
      revision: "5"
      detail:1: '{"answer":"## Summary\nOutcome: done\nWorked on it.\n\n## Files Changed\n- `accepted.txt`\n\n## Validation\nNot run.\n\n## Remaining Risks\n- Little was tried.","finished":true,"changes":[{"status":"A","path":"accepted.txt"}],"claimed":["accepted.txt"],"checks":[{"check":{"run":"echo looked; grep -q a a.txt","source":"project"},"runs":[{"passed":true,"exitCode":0,"ending":"exited with 0","output":"looked","durationMs":53}],"standing":"passed"}],"errorTail":"","relay":"# Relay from the last attempt\n\n## End of the conversation\n\n- Agent: ## Summary\n  Outcome: done\n  Worked on it.\n\n  ## Files Changed\n  - `accepted.txt`\n\n  ## Validation\n  Not run.\n\n  ## Remaining Risks\n  - Little was tried.\n\nGo on from here. This is a condensed transcript and may be out of date: check the files, and trust the repository over the transcript.\n","validation":[],"ignored":[]}'
  swarm:CLONE_NAME:task:20261231-blocked-ecf6:
    hash:
      record: '{"format":1,"id":"20261231-blocked-ecf6","title":"Do blocked","digest":"6bd6a5d7f54ceaf9f9b0c1f26e9eb56b1c943e878ace7f3d86821b904fac427c","settings":{"agents":[{"name":"stand-in","command":["stand-in"],"env":["SCRATCH"]}],"base":"HEAD","timeoutMs":1800000,"attempts":1,"priority":0,"network":false,"setup":[],"copy":[],"env":[],"checks":[{"run":"echo looked; grep -q a a.txt","source":"project"}],"scope":[],"allow":[],"repeat":false,"sandbox":{"write":[]},"needs":["rejected"],"locks":[],"teardown":[],"lfs":"content","minFreeDiskBytes":1073741824,"prices":{},"notify":"each","land":false},"name":"blocked","file":"ROOT_FOLDER/home/shop/tasks/blocked.md","run":"20261231-run-8556","origin":{"clone":"CLONE_NAME","checkout":"ROOT_FOLDER/home/shop","roots":["ROOT_FOLDER/home/shop"],"home":"ROOT_FOLDER/home"},"pinned":"047961cd131ad4710e793152f214171bd64816b0","baseBranch":"main","place":3,"base":"047961cd131ad4710e793152f214171bd64816b0","needs":["20261231-rejected-5eb3"],"submittedAt":"2026-12-31T22:28:32.271Z","updatedAt":"2026-12-31T22:28:33.468Z","revision":2,"turn":1,"round":1,"state":{"kind":"failed","reason":"blocked","cause":"it needs rejected, which failed. Retry that: swarm retry 20261231-rejected-5eb3"},"attempts":[]}'
      text: |-
        # Do blocked

        ```sh
        echo blocked > blocked.txt; report blocked.txt
        ```
      revision: "2"
  swarm:CLONE_NAME:task:20261231-cancelled-fa49:
    hash:
      record: '{"format":1,"id":"20261231-cancelled-fa49","title":"Do cancelled","digest":"0fca2a518b4b07d61fae3a6276d64d757adc782a9ccd3943d52840e844242367","settings":{"agents":[{"name":"stand-in","command":["stand-in"],"env":["SCRATCH"]}],"base":"HEAD","timeoutMs":1800000,"attempts":1,"priority":0,"network":false,"setup":[],"copy":[],"env":[],"checks":[{"run":"echo looked; grep -q a a.txt","source":"project"}],"scope":[],"allow":[],"repeat":false,"sandbox":{"write":[]},"needs":[],"locks":[],"teardown":[],"lfs":"content","minFreeDiskBytes":1073741824,"prices":{},"notify":"each","land":false},"name":"cancelled","file":"ROOT_FOLDER/home/shop/tasks/cancelled.md","run":"20261231-run-88d0","origin":{"clone":"CLONE_NAME","checkout":"ROOT_FOLDER/home/shop","roots":["ROOT_FOLDER/home/shop"],"home":"ROOT_FOLDER/home"},"pinned":"047961cd131ad4710e793152f214171bd64816b0","baseBranch":"main","place":2,"base":"047961cd131ad4710e793152f214171bd64816b0","needs":[],"submittedAt":"2026-12-31T22:28:36.504Z","updatedAt":"2026-12-31T22:28:37.197Z","revision":1,"turn":1,"round":1,"state":{"kind":"failed","reason":"cancelled","cause":"cancelled with swarm cancel"},"attempts":[]}'
      text: |-
        # Do cancelled

        ```sh
        echo cancelled > cancelled.txt; report cancelled.txt
        ```
      revision: "1"
  swarm:CLONE_NAME:task:20261231-done-0c7a:
    hash:
      record: '{"format":1,"id":"20261231-done-0c7a","title":"Do done","digest":"b61d119569f718091a67bce59a260e447e7450f6c36b685517cdec8da9ea7426","settings":{"agents":[{"name":"stand-in","command":["stand-in"],"env":["SCRATCH"]}],"base":"HEAD","timeoutMs":1800000,"attempts":1,"priority":0,"network":false,"setup":[],"copy":[],"env":[],"checks":[{"run":"echo looked; grep -q a a.txt","source":"project"},{"run":"test -f done.txt","source":"task"}],"scope":[],"allow":[],"repeat":false,"sandbox":{"write":[]},"needs":[],"locks":[],"teardown":[],"lfs":"content","minFreeDiskBytes":1073741824,"prices":{},"notify":"each","land":false},"name":"done","file":"ROOT_FOLDER/home/shop/tasks/done.md","run":"20261231-run-8556","origin":{"clone":"CLONE_NAME","checkout":"ROOT_FOLDER/home/shop","roots":["ROOT_FOLDER/home/shop"],"home":"ROOT_FOLDER/home"},"pinned":"047961cd131ad4710e793152f214171bd64816b0","baseBranch":"main","place":0,"base":"047961cd131ad4710e793152f214171bd64816b0","needs":[],"submittedAt":"2026-12-31T22:28:32.268Z","updatedAt":"2026-12-31T22:28:33.505Z","revision":4,"turn":1,"round":1,"state":{"kind":"completed","commit":"86c48ee9e95e58d008088f35c47252cafa61e0b1","proof":"proven"},"attempts":[{"number":1,"round":1,"agent":"stand-in","clone":"CLONE_NAME","worktree":"ROOT_FOLDER/state/clones/CLONE_NAME/worktrees/a1aa82c2-1","mark":2324299396857,"start":"047961cd131ad4710e793152f214171bd64816b0","startedAt":"2026-12-31T22:28:32.364Z","outcome":"verified","findings":[],"proof":"proven","diffstat":{"files":1,"insertions":1,"deletions":0},"snapshot":{"ref":"refs/swarm/20261231-done-0c7a/1","commit":"86c48ee9e95e58d008088f35c47252cafa61e0b1","tree":"02fcb89bbbc7151a655028cba75777f23181158b"},"risk":"Little was tried.","endedAt":"2026-12-31T22:28:33.505Z"}]}'
      branch:CLONE_NAME: 86c48ee9e95e58d008088f35c47252cafa61e0b1
      text: |-
        # Do done

        ```sh
        echo thinking >&2; echo done > done.txt; report done.txt
        ```
      revision: "4"
      detail:1: '{"answer":"## Summary\nOutcome: done\nWorked on it.\n\n## Files Changed\n- `done.txt`\n\n## Validation\nNot run.\n\n## Remaining Risks\n- Little was tried.","finished":true,"changes":[{"status":"A","path":"done.txt"}],"claimed":["done.txt"],"checks":[{"check":{"run":"echo looked; grep -q a a.txt","source":"project"},"runs":[{"passed":true,"exitCode":0,"ending":"exited with 0","output":"looked","durationMs":67}],"standing":"passed"},{"check":{"run":"test -f done.txt","source":"task"},"runs":[{"passed":true,"exitCode":0,"ending":"exited with 0","output":"","durationMs":36}],"standing":"proves"}],"errorTail":"thinking","relay":"# Relay from the last attempt\n\n## End of the conversation\n\n- Agent: ## Summary\n  Outcome: done\n  Worked on it.\n\n  ## Files Changed\n  - `done.txt`\n\n  ## Validation\n  Not run.\n\n  ## Remaining Risks\n  - Little was tried.\n\nGo on from here. This is a condensed transcript and may be out of date: check the files, and trust the repository over the transcript.\n","validation":[],"ignored":[]}'
  swarm:CLONE_NAME:task:20261231-interrupted-c879:
    hash:
      record: '{"format":1,"id":"20261231-interrupted-c879","title":"Do interrupted","digest":"e89b55a3243c6505b8ebe079d77913f3880e09d74fd7a616fdaf310529c9bc8b","settings":{"agents":[{"name":"stand-in","command":["stand-in"],"env":["SCRATCH"]}],"base":"HEAD","timeoutMs":1800000,"attempts":1,"priority":0,"network":false,"setup":[],"copy":[],"env":[],"checks":[{"run":"echo looked; grep -q a a.txt","source":"project"}],"scope":[],"allow":[],"repeat":false,"sandbox":{"write":[]},"needs":[],"locks":[],"teardown":[],"lfs":"content","minFreeDiskBytes":1073741824,"prices":{},"notify":"each","land":false},"name":"interrupted","file":"ROOT_FOLDER/home/shop/tasks/interrupted.md","run":"20261231-run-cbb4","origin":{"clone":"CLONE_NAME","checkout":"ROOT_FOLDER/home/shop","roots":["ROOT_FOLDER/home/shop"],"home":"ROOT_FOLDER/home"},"pinned":"047961cd131ad4710e793152f214171bd64816b0","baseBranch":"main","place":0,"base":"047961cd131ad4710e793152f214171bd64816b0","needs":[],"submittedAt":"2026-12-31T22:28:34.826Z","updatedAt":"2026-12-31T22:28:35.961Z","revision":3,"turn":2,"round":1,"state":{"kind":"queued"},"attempts":[{"number":1,"round":1,"agent":"stand-in","clone":"CLONE_NAME","worktree":"ROOT_FOLDER/state/clones/CLONE_NAME/worktrees/678f3103-1","mark":2656846653707,"start":"047961cd131ad4710e793152f214171bd64816b0","startedAt":"2026-12-31T22:28:35.595Z","outcome":"interrupted","findings":[],"cause":"its worker was stopped","snapshot":{"ref":"refs/swarm/20261231-interrupted-c879/1","commit":"5e337eefb5c0b5f8d6b4bd0be46a26585ab3c2fc","tree":"4b474289b75d5ef9c743cfc850deaf451fa6052d"},"diffstat":{"files":1,"insertions":1,"deletions":0},"endedAt":"2026-12-31T22:28:35.961Z"}]}'
      text: |-
        # Do interrupted

        ```sh
        if [ $SWARM_ATTEMPT = 1 ]; then echo half > half.txt; tell working; await never; fi; report half.txt
        ```
      detail:1: '{"answer":"","finished":false,"changes":[{"status":"A","path":"half.txt"}],"claimed":[],"checks":[],"errorTail":"","relay":""}'
      revision: "3"
  swarm:CLONE_NAME:task:20261231-queued-df6a:
    hash:
      record: '{"format":1,"id":"20261231-queued-df6a","title":"Do queued","digest":"a812ac1f1f280d62bc8e5b0b204808cba46f4b68edd95e2ea1517878b5ea296a","settings":{"agents":[{"name":"stand-in","command":["stand-in"],"env":["SCRATCH"]}],"base":"HEAD","timeoutMs":1800000,"attempts":1,"priority":0,"network":false,"setup":[],"copy":[],"env":[],"checks":[{"run":"echo looked; grep -q a a.txt","source":"project"}],"scope":[],"allow":[],"repeat":false,"sandbox":{"write":[]},"needs":[],"locks":[],"teardown":[],"lfs":"content","minFreeDiskBytes":1073741824,"prices":{},"notify":"each","land":false},"name":"queued","file":"ROOT_FOLDER/home/shop/tasks/queued.md","run":"20261231-run-88d0","origin":{"clone":"CLONE_NAME","checkout":"ROOT_FOLDER/home/shop","roots":["ROOT_FOLDER/home/shop"],"home":"ROOT_FOLDER/home"},"pinned":"047961cd131ad4710e793152f214171bd64816b0","baseBranch":"main","place":0,"base":"047961cd131ad4710e793152f214171bd64816b0","needs":[],"submittedAt":"2026-12-31T22:28:36.502Z","updatedAt":"2026-12-31T22:28:36.502Z","revision":0,"turn":1,"round":1,"state":{"kind":"queued"},"attempts":[]}'
      text: |-
        # Do queued

        ```sh
        echo queued > queued.txt; report queued.txt
        ```
      revision: "0"
  swarm:CLONE_NAME:task:20261231-rejected-5eb3:
    hash:
      record: '{"format":1,"id":"20261231-rejected-5eb3","title":"Do rejected","digest":"eff434630d2ad1d97c37c41784adf7c8abdddae6ad27ac84935efa8ef40526b8","settings":{"agents":[{"name":"stand-in","command":["stand-in"],"env":["SCRATCH"]}],"base":"HEAD","timeoutMs":1800000,"attempts":1,"priority":0,"network":false,"setup":[],"copy":[],"env":[],"checks":[{"run":"echo looked; grep -q a a.txt","source":"project"}],"scope":[],"allow":[],"repeat":false,"sandbox":{"write":[]},"needs":[],"locks":[],"teardown":[],"lfs":"content","minFreeDiskBytes":1073741824,"prices":{},"notify":"each","land":false},"name":"rejected","file":"ROOT_FOLDER/home/shop/tasks/rejected.md","run":"20261231-run-8556","origin":{"clone":"CLONE_NAME","checkout":"ROOT_FOLDER/home/shop","roots":["ROOT_FOLDER/home/shop"],"home":"ROOT_FOLDER/home"},"pinned":"047961cd131ad4710e793152f214171bd64816b0","baseBranch":"main","place":2,"base":"047961cd131ad4710e793152f214171bd64816b0","needs":[],"submittedAt":"2026-12-31T22:28:32.271Z","updatedAt":"2026-12-31T22:28:33.458Z","revision":4,"turn":1,"round":1,"state":{"kind":"failed","reason":"rejected","cause":"claimed_unchanged: reported, but there is no such file: ghost.txt (and 2 more)"},"attempts":[{"number":1,"round":1,"agent":"stand-in","clone":"CLONE_NAME","worktree":"ROOT_FOLDER/state/clones/CLONE_NAME/worktrees/a1aa82c2-3","mark":3186199279339,"start":"047961cd131ad4710e793152f214171bd64816b0","startedAt":"2026-12-31T22:28:32.365Z","outcome":"rejected","findings":[{"code":"claimed_unchanged","severity":"error","message":"reported, but there is no such file: ghost.txt","path":"ghost.txt"},{"code":"changed_unclaimed","severity":"error","message":"added, but not reported: draft.txt","path":"draft.txt"},{"code":"check_failed","severity":"error","message":"`echo looked; grep -q a a.txt` exited with 1"}],"diffstat":{"files":2,"insertions":2,"deletions":1},"snapshot":{"ref":"refs/swarm/20261231-rejected-5eb3/1","commit":"3d07730bdda74fef59a43f1e3d499c50c03b0bfa","tree":"f4c8c926cbfd872864ee841ad79699bc6fc4bcc1"},"risk":"Little was tried.","endedAt":"2026-12-31T22:28:33.458Z"}]}'
      text: |-
        # Do rejected

        ```sh
        if [ $SWARM_ATTEMPT = 1 ]; then echo draft > draft.txt; echo b > a.txt; report a.txt ghost.txt; else echo a > a.txt; report draft.txt; fi
        ```
      detail:1: '{"answer":"## Summary\nOutcome: done\nWorked on it.\n\n## Files Changed\n- `a.txt`\n- `ghost.txt`\n\n## Validation\nNot run.\n\n## Remaining Risks\n- Little was tried.","finished":true,"changes":[{"status":"M","path":"a.txt"},{"status":"A","path":"draft.txt"}],"claimed":["a.txt"],"checks":[{"check":{"run":"echo looked; grep -q a a.txt","source":"project"},"runs":[{"passed":false,"exitCode":1,"ending":"exited with 1","output":"looked","durationMs":61},{"passed":false,"exitCode":1,"ending":"exited with 1","output":"looked","durationMs":71}],"standing":"failed"}],"errorTail":"","relay":"# Relay from the last attempt\n\n## End of the conversation\n\n- Agent: ## Summary\n  Outcome: done\n  Worked on it.\n\n  ## Files Changed\n  - `a.txt`\n  - `ghost.txt`\n\n  ## Validation\n  Not run.\n\n  ## Remaining Risks\n  - Little was tried.\n\nGo on from here. This is a condensed transcript and may be out of date: check the files, and trust the repository over the transcript.\n","validation":[],"ignored":[]}'
      revision: "4"
  swarm:CLONE_NAME:task:20261231-waiting-1698:
    hash:
      record: '{"format":1,"id":"20261231-waiting-1698","title":"Do waiting","digest":"23aa7427b184aa4f68d58c6e7831f8f81fa7437dba683c0f04bfa3e81682136c","settings":{"agents":[{"name":"stand-in","command":["stand-in"],"env":["SCRATCH"]}],"base":"HEAD","timeoutMs":1800000,"attempts":1,"priority":0,"network":false,"setup":[],"copy":[],"env":[],"checks":[{"run":"echo looked; grep -q a a.txt","source":"project"}],"scope":[],"allow":[],"repeat":false,"sandbox":{"write":[]},"needs":["queued"],"locks":[],"teardown":[],"lfs":"content","minFreeDiskBytes":1073741824,"prices":{},"notify":"each","land":false},"name":"waiting","file":"ROOT_FOLDER/home/shop/tasks/waiting.md","run":"20261231-run-88d0","origin":{"clone":"CLONE_NAME","checkout":"ROOT_FOLDER/home/shop","roots":["ROOT_FOLDER/home/shop"],"home":"ROOT_FOLDER/home"},"pinned":"047961cd131ad4710e793152f214171bd64816b0","baseBranch":"main","place":1,"base":"047961cd131ad4710e793152f214171bd64816b0","needs":["20261231-queued-df6a"],"submittedAt":"2026-12-31T22:28:36.503Z","updatedAt":"2026-12-31T22:28:36.503Z","revision":0,"turn":1,"round":1,"state":{"kind":"queued"},"attempts":[]}'
      text: |-
        # Do waiting

        ```sh
        cp queued.txt waiting.txt; report waiting.txt
        ```
      revision: "0"
  swarm:CLONE_NAME:task:20261231-warned-cc99:
    hash:
      record: '{"format":1,"id":"20261231-warned-cc99","title":"Do warned","digest":"416075ae06f991ea8a705a389611fa15eaf47320a3d734fa3172385e5a6403e2","settings":{"agents":[{"name":"stand-in","command":["stand-in"],"env":["SCRATCH"]}],"base":"HEAD","timeoutMs":1800000,"attempts":1,"priority":0,"network":false,"setup":[],"copy":[],"env":[],"checks":[{"run":"echo looked; grep -q a a.txt","source":"project"}],"scope":[],"allow":[],"repeat":false,"sandbox":{"write":[]},"needs":[],"locks":[],"teardown":[],"lfs":"content","minFreeDiskBytes":1073741824,"prices":{},"notify":"each","land":false},"name":"warned","file":"ROOT_FOLDER/home/shop/tasks/warned.md","run":"20261231-run-8556","origin":{"clone":"CLONE_NAME","checkout":"ROOT_FOLDER/home/shop","roots":["ROOT_FOLDER/home/shop"],"home":"ROOT_FOLDER/home"},"pinned":"047961cd131ad4710e793152f214171bd64816b0","baseBranch":"main","place":1,"base":"047961cd131ad4710e793152f214171bd64816b0","needs":[],"submittedAt":"2026-12-31T22:28:32.270Z","updatedAt":"2026-12-31T22:28:33.431Z","revision":4,"turn":1,"round":1,"state":{"kind":"completed","commit":"b3d98a1d941adab8fbad7d8463440d6d1941a40b","proof":"checked"},"attempts":[{"number":1,"round":1,"agent":"stand-in","clone":"CLONE_NAME","worktree":"ROOT_FOLDER/state/clones/CLONE_NAME/worktrees/a1aa82c2-2","mark":2400657744110,"start":"047961cd131ad4710e793152f214171bd64816b0","startedAt":"2026-12-31T22:28:32.365Z","outcome":"verified","findings":[{"code":"no_risks","severity":"warning","message":"the report names no remaining risk"}],"proof":"checked","diffstat":{"files":1,"insertions":1,"deletions":0},"snapshot":{"ref":"refs/swarm/20261231-warned-cc99/1","commit":"b3d98a1d941adab8fbad7d8463440d6d1941a40b","tree":"33a972f3e91aacdfc2297db78e9c4d4d56aa5ba4"},"risk":"None","endedAt":"2026-12-31T22:28:33.431Z"}]}'
      branch:CLONE_NAME: b3d98a1d941adab8fbad7d8463440d6d1941a40b
      text: |-
        # Do warned

        ```sh
        echo warned > warned.txt; printf '## Summary\nOutcome: done\nAdded it.\n\n## Files Changed\n- warned.txt\n\n## Validation\nNot run.\n\n## Remaining Risks\nNone\n'
        ```
      revision: "4"
      detail:1: '{"answer":"## Summary\nOutcome: done\nAdded it.\n\n## Files Changed\n- warned.txt\n\n## Validation\nNot run.\n\n## Remaining Risks\nNone","finished":true,"changes":[{"status":"A","path":"warned.txt"}],"claimed":["warned.txt"],"checks":[{"check":{"run":"echo looked; grep -q a a.txt","source":"project"},"runs":[{"passed":true,"exitCode":0,"ending":"exited with 0","output":"looked","durationMs":43}],"standing":"passed"}],"errorTail":"","relay":"# Relay from the last attempt\n\n## End of the conversation\n\n- Agent: ## Summary\n  Outcome: done\n  Added it.\n\n  ## Files Changed\n  - warned.txt\n\n  ## Validation\n  Not run.\n\n  ## Remaining Risks\n  None\n\nGo on from here. This is a condensed transcript and may be out of date: check the files, and trust the repository over the transcript.\n","validation":[],"ignored":[]}'
  swarm:CLONE_NAME:tasks:id:
    string: "11"
  swarm:CLONE_NAME:tasks:marker:
    zset:
      "0": "0"
  swarm:CLONE_NAME:tasks:meta:
    hash:
      opts.maxLenEvents: "100"
      version: bullmq:6.9.0
  swarm:CLONE_NAME:tasks:pc:
    string: "4"
  swarm:CLONE_NAME:tasks:prioritized:
    zset:
      task-20261231-interrupted-c879-2: "8594229559297"
      task-20261231-queued-df6a-1: "8598524526594"
      task-20261231-waiting-1698-1: "8598524526595"
      task-20261231-cancelled-fa49-1: "8598524526596"
  swarm:CLONE_NAME:tasks:task-20261231-cancelled-fa49-1:
    hash:
      priority: "2002"
      data: '{"id":"20261231-cancelled-fa49","turn":1}'
      opts: '{"removeOnFail":true,"jobId":"task-20261231-cancelled-fa49-1","removeOnComplete":true,"priority":2002,"attempts":0}'
      name: turn
      timestamp: "1798756116508"
      delay: "0"
  swarm:CLONE_NAME:tasks:task-20261231-interrupted-c879-2:
    hash:
      priority: "2001"
      data: '{"id":"20261231-interrupted-c879","turn":2}'
      opts: '{"removeOnFail":true,"jobId":"task-20261231-interrupted-c879-2","removeOnComplete":true,"priority":2001,"attempts":0}'
      name: turn
      timestamp: "1798756115962"
      delay: "0"
  swarm:CLONE_NAME:tasks:task-20261231-queued-df6a-1:
    hash:
      priority: "2002"
      data: '{"id":"20261231-queued-df6a","turn":1}'
      opts: '{"removeOnFail":true,"jobId":"task-20261231-queued-df6a-1","removeOnComplete":true,"priority":2002,"attempts":0}'
      name: turn
      timestamp: "1798756116508"
      delay: "0"
  swarm:CLONE_NAME:tasks:task-20261231-waiting-1698-1:
    hash:
      priority: "2002"
      data: '{"id":"20261231-waiting-1698","turn":1}'
      opts: '{"removeOnFail":true,"jobId":"task-20261231-waiting-1698-1","removeOnComplete":true,"priority":2002,"attempts":0}'
      name: turn
      timestamp: "1798756116508"
      delay: "0"
  swarm:CLONE_NAME:unended-runs:
    hash:
      20261231-run-88d0: 20261231-cancelled-fa49-1
  swarm:CLONE_NAME:unsettled:
    set:
      - 20261231-interrupted-c879
      - 20261231-queued-df6a
      - 20261231-waiting-1698
  swarm:CLONE_NAME:updated:
    zset:
      20261231-warned-cc99: "1798756113431"
      20261231-rejected-5eb3: "1798756113458"
      20261231-blocked-ecf6: "1798756113468"
      20261231-done-0c7a: "1798756113505"
      20261231-accepted-5f2e: "1798756114281"
      20261231-interrupted-c879: "1798756115961"
      20261231-queued-df6a: "1798756116502"
      20261231-waiting-1698: "1798756116503"
      20261231-cancelled-fa49: "1798756117197"
  swarm:unsettled:
    set:
      - swarm:CLONE_NAME:task:20261231-interrupted-c879
      - swarm:CLONE_NAME:task:20261231-queued-df6a
      - swarm:CLONE_NAME:task:20261231-waiting-1698
files:
  state/clones/CLONE_NAME/base-results/23aa0e6b6603-4fee40c42980.json: '{"format":1,"endedAt":1798756113402,"observation":{"passed":true,"exitCode":0,"outage":false,"crashed":false,"complaints":[]}}'
  state/clones/CLONE_NAME/base-results/23aa0e6b6603-6696371add29.json: '{"format":1,"endedAt":1798756113486,"observation":{"passed":false,"exitCode":1,"outage":false,"crashed":false,"complaints":[]}}'
  state/clones/CLONE_NAME/logs/20261231-accepted-5f2e/1/agent.err.log: ""
  state/clones/CLONE_NAME/logs/20261231-accepted-5f2e/1/agent.log: |
    ## Summary
    Outcome: done
    Worked on it.

    ## Files Changed
    - `accepted.txt`

    ## Validation
    Not run.

    ## Remaining Risks
    - Little was tried.
  state/clones/CLONE_NAME/logs/20261231-accepted-5f2e/1/check-1.log: |
    looked
  state/clones/CLONE_NAME/logs/20261231-accepted-5f2e/1/prompt.md: |
    You are working unattended on one task. Nobody can answer a question, so decide and go on.

    - Work only in this worktree: ROOT_FOLDER/state/clones/CLONE_NAME/worktrees/a1aa82c2-4
    - Keep the change as narrow as the task allows, and leave no scratch files behind.
    - A change outside these paths is rejected: docs/
    - Do not delete, skip or loosen a test, or its settings, to make it pass.
    - Start no other agents.
    - Do not use git stash: every worktree shares the one stash. Do not commit, or move a branch; swarm commits your files.
    - Do not write status or handoff files; swarm writes them.
    - Expect no network.
    - swarm holds your report against git, and rejects the work if they differ.
    - swarm then runs these checks in a clean checkout:

    ```
    echo looked; grep -q a a.txt
    ```

    End with a report of exactly these four sections:

    ## Summary
    Begin with `Outcome: done`, `Outcome: partial` or `Outcome: blocked`. Say done only if all of the task is done. Then say what you did.

    ## Files Changed
    One bullet for each file that you added, edited, renamed or deleted, by its path from the worktree's root. No others.

    ## Validation
    The commands that you ran, each with its real result.

    ## Remaining Risks
    At least one thing that could still be wrong.

    # The task

    # Do accepted

    ```sh
    echo accepted > accepted.txt; report accepted.txt
    ```
  state/clones/CLONE_NAME/logs/20261231-done-0c7a/1/agent.err.log: |
    thinking
  state/clones/CLONE_NAME/logs/20261231-done-0c7a/1/agent.log: |
    ## Summary
    Outcome: done
    Worked on it.

    ## Files Changed
    - `done.txt`

    ## Validation
    Not run.

    ## Remaining Risks
    - Little was tried.
  state/clones/CLONE_NAME/logs/20261231-done-0c7a/1/base-1.log: ""
  state/clones/CLONE_NAME/logs/20261231-done-0c7a/1/check-1.log: |
    looked
  state/clones/CLONE_NAME/logs/20261231-done-0c7a/1/check-2.log: ""
  state/clones/CLONE_NAME/logs/20261231-done-0c7a/1/prompt.md: |
    You are working unattended on one task. Nobody can answer a question, so decide and go on.

    - Work only in this worktree: ROOT_FOLDER/state/clones/CLONE_NAME/worktrees/a1aa82c2-1
    - Keep the change as narrow as the task allows, and leave no scratch files behind.
    - Do not delete, skip or loosen a test, or its settings, to make it pass.
    - Start no other agents.
    - Do not use git stash: every worktree shares the one stash. Do not commit, or move a branch; swarm commits your files.
    - Do not write status or handoff files; swarm writes them.
    - Expect no network.
    - swarm holds your report against git, and rejects the work if they differ.
    - swarm then runs these checks in a clean checkout:

    ```
    echo looked; grep -q a a.txt
    test -f done.txt
    ```

    End with a report of exactly these four sections:

    ## Summary
    Begin with `Outcome: done`, `Outcome: partial` or `Outcome: blocked`. Say done only if all of the task is done. Then say what you did.

    ## Files Changed
    One bullet for each file that you added, edited, renamed or deleted, by its path from the worktree's root. No others.

    ## Validation
    The commands that you ran, each with its real result.

    ## Remaining Risks
    At least one thing that could still be wrong.

    # The task

    # Do done

    ```sh
    echo thinking >&2; echo done > done.txt; report done.txt
    ```
  state/clones/CLONE_NAME/logs/20261231-interrupted-c879/1/agent.err.log: ""
  state/clones/CLONE_NAME/logs/20261231-interrupted-c879/1/agent.log: ""
  state/clones/CLONE_NAME/logs/20261231-interrupted-c879/1/prompt.md: |
    You are working unattended on one task. Nobody can answer a question, so decide and go on.

    - Work only in this worktree: ROOT_FOLDER/state/clones/CLONE_NAME/worktrees/678f3103-1
    - Keep the change as narrow as the task allows, and leave no scratch files behind.
    - Do not delete, skip or loosen a test, or its settings, to make it pass.
    - Start no other agents.
    - Do not use git stash: every worktree shares the one stash. Do not commit, or move a branch; swarm commits your files.
    - Do not write status or handoff files; swarm writes them.
    - Expect no network.
    - swarm holds your report against git, and rejects the work if they differ.
    - swarm then runs these checks in a clean checkout:

    ```
    echo looked; grep -q a a.txt
    ```

    End with a report of exactly these four sections:

    ## Summary
    Begin with `Outcome: done`, `Outcome: partial` or `Outcome: blocked`. Say done only if all of the task is done. Then say what you did.

    ## Files Changed
    One bullet for each file that you added, edited, renamed or deleted, by its path from the worktree's root. No others.

    ## Validation
    The commands that you ran, each with its real result.

    ## Remaining Risks
    At least one thing that could still be wrong.

    # The task

    # Do interrupted

    ```sh
    if [ $SWARM_ATTEMPT = 1 ]; then echo half > half.txt; tell working; await never; fi; report half.txt
    ```
  state/clones/CLONE_NAME/logs/20261231-rejected-5eb3/1/agent.err.log: ""
  state/clones/CLONE_NAME/logs/20261231-rejected-5eb3/1/agent.log: |
    ## Summary
    Outcome: done
    Worked on it.

    ## Files Changed
    - `a.txt`
    - `ghost.txt`

    ## Validation
    Not run.

    ## Remaining Risks
    - Little was tried.
  state/clones/CLONE_NAME/logs/20261231-rejected-5eb3/1/check-1-rerun.log: |
    looked
  state/clones/CLONE_NAME/logs/20261231-rejected-5eb3/1/check-1.log: |
    looked
  state/clones/CLONE_NAME/logs/20261231-rejected-5eb3/1/prompt.md: |
    You are working unattended on one task. Nobody can answer a question, so decide and go on.

    - Work only in this worktree: ROOT_FOLDER/state/clones/CLONE_NAME/worktrees/a1aa82c2-3
    - Keep the change as narrow as the task allows, and leave no scratch files behind.
    - Do not delete, skip or loosen a test, or its settings, to make it pass.
    - Start no other agents.
    - Do not use git stash: every worktree shares the one stash. Do not commit, or move a branch; swarm commits your files.
    - Do not write status or handoff files; swarm writes them.
    - Expect no network.
    - swarm holds your report against git, and rejects the work if they differ.
    - swarm then runs these checks in a clean checkout:

    ```
    echo looked; grep -q a a.txt
    ```

    End with a report of exactly these four sections:

    ## Summary
    Begin with `Outcome: done`, `Outcome: partial` or `Outcome: blocked`. Say done only if all of the task is done. Then say what you did.

    ## Files Changed
    One bullet for each file that you added, edited, renamed or deleted, by its path from the worktree's root. No others.

    ## Validation
    The commands that you ran, each with its real result.

    ## Remaining Risks
    At least one thing that could still be wrong.

    # The task

    # Do rejected

    ```sh
    if [ $SWARM_ATTEMPT = 1 ]; then echo draft > draft.txt; echo b > a.txt; report a.txt ghost.txt; else echo a > a.txt; report draft.txt; fi
    ```
  state/clones/CLONE_NAME/logs/20261231-warned-cc99/1/agent.err.log: ""
  state/clones/CLONE_NAME/logs/20261231-warned-cc99/1/agent.log: |
    ## Summary
    Outcome: done
    Added it.

    ## Files Changed
    - warned.txt

    ## Validation
    Not run.

    ## Remaining Risks
    None
  state/clones/CLONE_NAME/logs/20261231-warned-cc99/1/base-1.log: |
    looked
  state/clones/CLONE_NAME/logs/20261231-warned-cc99/1/check-1.log: |
    looked
  state/clones/CLONE_NAME/logs/20261231-warned-cc99/1/prompt.md: |
    You are working unattended on one task. Nobody can answer a question, so decide and go on.

    - Work only in this worktree: ROOT_FOLDER/state/clones/CLONE_NAME/worktrees/a1aa82c2-2
    - Keep the change as narrow as the task allows, and leave no scratch files behind.
    - Do not delete, skip or loosen a test, or its settings, to make it pass.
    - Start no other agents.
    - Do not use git stash: every worktree shares the one stash. Do not commit, or move a branch; swarm commits your files.
    - Do not write status or handoff files; swarm writes them.
    - Expect no network.
    - swarm holds your report against git, and rejects the work if they differ.
    - swarm then runs these checks in a clean checkout:

    ```
    echo looked; grep -q a a.txt
    ```

    End with a report of exactly these four sections:

    ## Summary
    Begin with `Outcome: done`, `Outcome: partial` or `Outcome: blocked`. Say done only if all of the task is done. Then say what you did.

    ## Files Changed
    One bullet for each file that you added, edited, renamed or deleted, by its path from the worktree's root. No others.

    ## Validation
    The commands that you ran, each with its real result.

    ## Remaining Risks
    At least one thing that could still be wrong.

    # The task

    # Do warned

    ```sh
    echo warned > warned.txt; printf '## Summary\nOutcome: done\nAdded it.\n\n## Files Changed\n- warned.txt\n\n## Validation\nNot run.\n\n## Remaining Risks\nNone\n'
    ```
  home/shop/.swarm/.gitignore: |
    *
  home/shop/.swarm/handoffs/20261231-accepted-5f2e.md: |
    # Handoff

    - Completed: 2026-12-31T22:28:34.281Z
    - Branch: swarm/20261231-accepted-5f2e
    - Worktree: ROOT_FOLDER/state/clones/CLONE_NAME/worktrees/a1aa82c2-4
    - Task: 20261231-accepted-5f2e, Do accepted
    - Base: 047961cd131ad4710e793152f214171bd64816b0
    - Accepted by a person, against the verdict: The scope was too narrow
    - Commit: 102d2091de473f0afac492a2010ab7c269570fb8

    Quoted text is the agent’s own report.

    ## Summary

    > Outcome: done
    > Worked on it.

    ## Files Changed

    > - `accepted.txt`

    ## Validation

    > Not run.

    ## Remaining Risks

    > - Little was tried.

    ## Git Status

    ```
    A  accepted.txt
    ```

    ## Verification

    - Verdict: completed (accepted): a person overruled the verdict
    - error out_of_scope: outside the task's scope: accepted.txt
    - Files: git shows 1 changed file, and the report covers 1
    - Check `echo looked; grep -q a a.txt`: passed in 53ms
  home/shop/.swarm/handoffs/20261231-blocked-ecf6.md: |
    # Handoff

    - Failed: 2026-12-31T22:28:33.468Z
    - Branch: none
    - Worktree: none
    - Task: 20261231-blocked-ecf6, Do blocked
    - Base: 047961cd131ad4710e793152f214171bd64816b0

    The agent gave no answer.

    ## Summary

    Not reported.

    ## Files Changed

    Not reported.

    ## Validation

    Not reported.

    ## Remaining Risks

    Not reported.

    ## Git Status

    No changes.

    ## Verification

    - Verdict: failed (blocked)

    ## Failure

    blocked: it needs rejected, which failed. Retry that: swarm retry 20261231-rejected-5eb3
  home/shop/.swarm/handoffs/20261231-cancelled-fa49.md: |
    # Handoff

    - Failed: 2026-12-31T22:28:37.197Z
    - Branch: none
    - Worktree: none
    - Task: 20261231-cancelled-fa49, Do cancelled
    - Base: 047961cd131ad4710e793152f214171bd64816b0

    The agent gave no answer.

    ## Summary

    Not reported.

    ## Files Changed

    Not reported.

    ## Validation

    Not reported.

    ## Remaining Risks

    Not reported.

    ## Git Status

    No changes.

    ## Verification

    - Verdict: failed (cancelled)

    ## Failure

    cancelled: cancelled with swarm cancel
  home/shop/.swarm/handoffs/20261231-done-0c7a.md: |
    # Handoff

    - Completed: 2026-12-31T22:28:33.505Z
    - Branch: swarm/20261231-done-0c7a
    - Worktree: ROOT_FOLDER/state/clones/CLONE_NAME/worktrees/a1aa82c2-1
    - Task: 20261231-done-0c7a, Do done
    - Base: 047961cd131ad4710e793152f214171bd64816b0
    - Commit: 86c48ee9e95e58d008088f35c47252cafa61e0b1

    Quoted text is the agent’s own report.

    ## Summary

    > Outcome: done
    > Worked on it.

    ## Files Changed

    > - `done.txt`

    ## Validation

    > Not run.

    ## Remaining Risks

    > - Little was tried.

    ## Git Status

    ```
    A  done.txt
    ```

    ## Verification

    - Verdict: completed (proven): a check fails without the change and passes with it
    - Files: git shows 1 changed file, and the report covers 1
    - Check `echo looked; grep -q a a.txt`: passed in 67ms
    - Check `test -f done.txt`: passed in 36ms; it fails without the change
  home/shop/.swarm/handoffs/20261231-rejected-5eb3.md: |
    # Handoff

    - Failed: 2026-12-31T22:28:33.458Z
    - Branch: none
    - Worktree: ROOT_FOLDER/state/clones/CLONE_NAME/worktrees/a1aa82c2-3
    - Task: 20261231-rejected-5eb3, Do rejected
    - Base: 047961cd131ad4710e793152f214171bd64816b0
    - Snapshot: refs/swarm/20261231-rejected-5eb3/1

    Quoted text is the agent’s own report.

    ## Summary

    > Outcome: done
    > Worked on it.

    ## Files Changed

    > - `a.txt`
    > - `ghost.txt`

    ## Validation

    > Not run.

    ## Remaining Risks

    > - Little was tried.

    ## Git Status

    ```
     M a.txt
    A  draft.txt
    ```

    ## Verification

    - Verdict: failed (rejected)
    - error claimed_unchanged: reported, but there is no such file: ghost.txt
    - error changed_unclaimed: added, but not reported: draft.txt
    - error check_failed: `echo looked; grep -q a a.txt` exited with 1
    - Files: git shows 2 changed files, and the report covers 1
    - Check `echo looked; grep -q a a.txt`: exited with 1 in 71ms

    The output of `echo looked; grep -q a a.txt` ended:

        looked

    ## Failure

    rejected: claimed_unchanged: reported, but there is no such file: ghost.txt (and 2 more)
  home/shop/.swarm/handoffs/20261231-warned-cc99.md: |
    # Handoff

    - Completed: 2026-12-31T22:28:33.431Z
    - Branch: swarm/20261231-warned-cc99
    - Worktree: ROOT_FOLDER/state/clones/CLONE_NAME/worktrees/a1aa82c2-2
    - Task: 20261231-warned-cc99, Do warned
    - Base: 047961cd131ad4710e793152f214171bd64816b0
    - Commit: b3d98a1d941adab8fbad7d8463440d6d1941a40b

    Quoted text is the agent’s own report.

    ## Summary

    > Outcome: done
    > Added it.

    ## Files Changed

    > - warned.txt

    ## Validation

    > Not run.

    ## Remaining Risks

    > None

    ## Git Status

    ```
    A  warned.txt
    ```

    ## Verification

    - Verdict: completed (checked): the checks pass
    - warning no_risks: the report names no remaining risk
    - Files: git shows 1 changed file, and the report covers 1
    - Check `echo looked; grep -q a a.txt`: passed in 43ms
  home/shop/.swarm/status/20261231-accepted-5f2e.status.md: |
    # Status

    - State: completed
    - Updated: 2026-12-31T22:28:34.281Z
    - Branch: swarm/20261231-accepted-5f2e
    - Worktree: ROOT_FOLDER/state/clones/CLONE_NAME/worktrees/a1aa82c2-4
    - Task: 20261231-accepted-5f2e
    - Title: Do accepted
    - Task file: ROOT_FOLDER/home/shop/tasks/accepted.md
    - Base: 047961cd131ad4710e793152f214171bd64816b0
    - Commit: 102d2091de473f0afac492a2010ab7c269570fb8
    - Proof: accepted (a person overruled the verdict)
    - Accepted because: The scope was too narrow
    - Attempt 1: stand-in, rejected: out_of_scope: outside the task's scope: accepted.txt
  home/shop/.swarm/status/20261231-blocked-ecf6.status.md: |
    # Status

    - State: failed
    - Updated: 2026-12-31T22:28:33.468Z
    - Branch: none
    - Worktree: none
    - Task: 20261231-blocked-ecf6
    - Title: Do blocked
    - Task file: ROOT_FOLDER/home/shop/tasks/blocked.md
    - Base: 047961cd131ad4710e793152f214171bd64816b0
    - Reason: blocked
    - Cause: it needs rejected, which failed. Retry that: swarm retry 20261231-rejected-5eb3
  home/shop/.swarm/status/20261231-cancelled-fa49.status.md: |
    # Status

    - State: failed
    - Updated: 2026-12-31T22:28:37.197Z
    - Branch: none
    - Worktree: none
    - Task: 20261231-cancelled-fa49
    - Title: Do cancelled
    - Task file: ROOT_FOLDER/home/shop/tasks/cancelled.md
    - Base: 047961cd131ad4710e793152f214171bd64816b0
    - Reason: cancelled
    - Cause: cancelled with swarm cancel
  home/shop/.swarm/status/20261231-done-0c7a.status.md: |
    # Status

    - State: completed
    - Updated: 2026-12-31T22:28:33.505Z
    - Branch: swarm/20261231-done-0c7a
    - Worktree: ROOT_FOLDER/state/clones/CLONE_NAME/worktrees/a1aa82c2-1
    - Task: 20261231-done-0c7a
    - Title: Do done
    - Task file: ROOT_FOLDER/home/shop/tasks/done.md
    - Base: 047961cd131ad4710e793152f214171bd64816b0
    - Commit: 86c48ee9e95e58d008088f35c47252cafa61e0b1
    - Proof: proven (a check fails without the change and passes with it)
    - Attempt 1: stand-in, verified
  home/shop/.swarm/status/20261231-interrupted-c879.status.md: |
    # Status

    - State: queued
    - Updated: 2026-12-31T22:28:35.961Z
    - Branch: none
    - Worktree: ROOT_FOLDER/state/clones/CLONE_NAME/worktrees/678f3103-1
    - Task: 20261231-interrupted-c879
    - Title: Do interrupted
    - Task file: ROOT_FOLDER/home/shop/tasks/interrupted.md
    - Base: 047961cd131ad4710e793152f214171bd64816b0
    - Attempt 1: stand-in, interrupted: its worker was stopped
  home/shop/.swarm/status/20261231-queued-df6a.status.md: |
    # Status

    - State: queued
    - Updated: 2026-12-31T22:28:36.502Z
    - Branch: none
    - Worktree: none
    - Task: 20261231-queued-df6a
    - Title: Do queued
    - Task file: ROOT_FOLDER/home/shop/tasks/queued.md
    - Base: 047961cd131ad4710e793152f214171bd64816b0
  home/shop/.swarm/status/20261231-rejected-5eb3.status.md: |
    # Status

    - State: failed
    - Updated: 2026-12-31T22:28:33.458Z
    - Branch: none
    - Worktree: ROOT_FOLDER/state/clones/CLONE_NAME/worktrees/a1aa82c2-3
    - Task: 20261231-rejected-5eb3
    - Title: Do rejected
    - Task file: ROOT_FOLDER/home/shop/tasks/rejected.md
    - Base: 047961cd131ad4710e793152f214171bd64816b0
    - Reason: rejected
    - Cause: claimed_unchanged: reported, but there is no such file: ghost.txt (and 2 more)
    - Attempt 1: stand-in, rejected: claimed_unchanged: reported, but there is no such file: ghost.txt (and 2 more)
  home/shop/.swarm/status/20261231-waiting-1698.status.md: |
    # Status

    - State: queued
    - Updated: 2026-12-31T22:28:36.503Z
    - Branch: none
    - Worktree: none
    - Task: 20261231-waiting-1698
    - Title: Do waiting
    - Task file: ROOT_FOLDER/home/shop/tasks/waiting.md
    - Base: 047961cd131ad4710e793152f214171bd64816b0
  home/shop/.swarm/status/20261231-warned-cc99.status.md: |
    # Status

    - State: completed
    - Updated: 2026-12-31T22:28:33.431Z
    - Branch: swarm/20261231-warned-cc99
    - Worktree: ROOT_FOLDER/state/clones/CLONE_NAME/worktrees/a1aa82c2-2
    - Task: 20261231-warned-cc99
    - Title: Do warned
    - Task file: ROOT_FOLDER/home/shop/tasks/warned.md
    - Base: 047961cd131ad4710e793152f214171bd64816b0
    - Commit: b3d98a1d941adab8fbad7d8463440d6d1941a40b
    - Proof: checked (the checks pass)
    - Attempt 1: stand-in, verified
  home/shop/.git/swarm/clone-id: 65b1fea2-ba1f-4e83-a29a-37fbf1a166f3
  home/shop/tasks/accepted.md: |
    ---
    scope:
      - docs/
    ---
    # Do accepted

    ```sh
    echo accepted > accepted.txt; report accepted.txt
    ```
  home/shop/tasks/blocked.md: |
    ---
    needs:
      - rejected
    ---
    # Do blocked

    ```sh
    echo blocked > blocked.txt; report blocked.txt
    ```
  home/shop/tasks/cancelled.md: |
    # Do cancelled

    ```sh
    echo cancelled > cancelled.txt; report cancelled.txt
    ```
  home/shop/tasks/done.md: |
    ---
    verify:
      - test -f done.txt
    ---
    # Do done

    ```sh
    echo thinking >&2; echo done > done.txt; report done.txt
    ```
  home/shop/tasks/interrupted.md: |
    # Do interrupted

    ```sh
    if [ $SWARM_ATTEMPT = 1 ]; then echo half > half.txt; tell working; await never; fi; report half.txt
    ```
  home/shop/tasks/queued.md: |
    # Do queued

    ```sh
    echo queued > queued.txt; report queued.txt
    ```
  home/shop/tasks/rejected.md: |
    # Do rejected

    ```sh
    if [ $SWARM_ATTEMPT = 1 ]; then echo draft > draft.txt; echo b > a.txt; report a.txt ghost.txt; else echo a > a.txt; report draft.txt; fi
    ```
  home/shop/tasks/waiting.md: |
    ---
    needs:
      - queued
    ---
    # Do waiting

    ```sh
    cp queued.txt waiting.txt; report waiting.txt
    ```
  home/shop/tasks/warned.md: |
    # Do warned

    ```sh
    echo warned > warned.txt; printf '## Summary\nOutcome: done\nAdded it.\n\n## Files Changed\n- warned.txt\n\n## Validation\nNot run.\n\n## Remaining Risks\nNone\n'
    ```
  home/shop/swarm.yaml: |
    agent: stand-in
    agents:
      stand-in:
        command:
          - stand-in
        env:
          - SCRATCH
    attempts: 1
    retention: 3650d
    checks:
      - echo looked; grep -q a a.txt
git: |+
  blob
  mark :1
  data 18
  tasks/
  swarm.yaml

  blob
  mark :2
  data 2
  a

  reset refs/heads/main
  commit refs/heads/main
  mark :3
  author Test <test@example.com> 1798756111 +0000
  committer Test <test@example.com> 1798756111 +0000
  data 6
  Start
  M 100644 :1 .gitignore
  M 100644 :2 a.txt

  blob
  mark :4
  data 2
  b

  blob
  mark :5
  data 6
  draft

  commit refs/swarm/20261231-rejected-5eb3/1
  mark :6
  author Test <test@example.com> 1798756112 +0000
  committer Test <test@example.com> 1798756112 +0000
  data 48
  Do rejected

  Swarm-Task: 20261231-rejected-5eb3
  from :3
  M 100644 :4 a.txt
  M 100644 :5 draft.txt

  blob
  mark :7
  data 7
  warned

  commit refs/heads/swarm/20261231-warned-cc99
  mark :8
  author Test <test@example.com> 1798756112 +0000
  committer Test <test@example.com> 1798756112 +0000
  data 44
  Do warned

  Swarm-Task: 20261231-warned-cc99
  from :3
  M 100644 :7 warned.txt

  blob
  mark :9
  data 5
  done

  commit refs/heads/swarm/20261231-done-0c7a
  mark :10
  author Test <test@example.com> 1798756112 +0000
  committer Test <test@example.com> 1798756112 +0000
  data 40
  Do done

  Swarm-Task: 20261231-done-0c7a
  from :3
  M 100644 :9 done.txt

  blob
  mark :11
  data 9
  accepted

  commit refs/heads/swarm/20261231-accepted-5f2e
  mark :12
  author Test <test@example.com> 1798756112 +0000
  committer Test <test@example.com> 1798756112 +0000
  data 48
  Do accepted

  Swarm-Task: 20261231-accepted-5f2e
  from :3
  M 100644 :11 accepted.txt

  blob
  mark :13
  data 5
  half

  commit refs/swarm/20261231-interrupted-c879/1
  mark :14
  author Test <test@example.com> 1798756115 +0000
  committer Test <test@example.com> 1798756115 +0000
  data 54
  Do interrupted

  Swarm-Task: 20261231-interrupted-c879
  from :3
  M 100644 :13 half.txt

  reset refs/swarm/20261231-warned-cc99/1
  from :8

  reset refs/swarm/20261231-done-0c7a/1
  from :10

  reset refs/swarm/20261231-accepted-5f2e/1
  from :12

