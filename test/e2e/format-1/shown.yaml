# What that build of 66bb37f, and `git for-each-ref`, printed for stored.yaml.
refs: |
  047961cd131ad4710e793152f214171bd64816b0 commit	refs/heads/main
  102d2091de473f0afac492a2010ab7c269570fb8 commit	refs/heads/swarm/20261231-accepted-5f2e
  86c48ee9e95e58d008088f35c47252cafa61e0b1 commit	refs/heads/swarm/20261231-done-0c7a
  b3d98a1d941adab8fbad7d8463440d6d1941a40b commit	refs/heads/swarm/20261231-warned-cc99
  102d2091de473f0afac492a2010ab7c269570fb8 commit	refs/swarm/20261231-accepted-5f2e/1
  86c48ee9e95e58d008088f35c47252cafa61e0b1 commit	refs/swarm/20261231-done-0c7a/1
  5e337eefb5c0b5f8d6b4bd0be46a26585ab3c2fc commit	refs/swarm/20261231-interrupted-c879/1
  3d07730bdda74fef59a43f1e3d499c50c03b0bfa commit	refs/swarm/20261231-rejected-5eb3/1
  b3d98a1d941adab8fbad7d8463440d6d1941a40b commit	refs/swarm/20261231-warned-cc99/1
status:
  schema: 1
  run: 20261231-run-8556
  skipped: []
  tasks:
    - id: 20261231-done-0c7a
      name: done
      title: Do done
      file: ROOT_FOLDER/home/shop/tasks/done.md
      state: completed
      step: null
      waiting: null
      reason: null
      cause: null
      proof: proven
      acceptedBecause: null
      supersededBy: null
      usage: null
      base: 047961cd131ad4710e793152f214171bd64816b0
      branch: swarm/20261231-done-0c7a
      commit: 86c48ee9e95e58d008088f35c47252cafa61e0b1
      statusFile: ROOT_FOLDER/home/shop/.swarm/status/20261231-done-0c7a.status.md
      handoffFile: ROOT_FOLDER/home/shop/.swarm/handoffs/20261231-done-0c7a.md
      submittedAt: 2026-12-31T22:28:32.268Z
      updatedAt: 2026-12-31T22:28:33.505Z
      attempts:
        - number: 1
          agent: stand-in
          outcome: verified
          cause: null
          ref: refs/swarm/20261231-done-0c7a/1
          usage: null
          diffstat:
            files: 1
            insertions: 1
            deletions: 0
          risk: Little was tried.
          waited: null
          startedAt: 2026-12-31T22:28:32.364Z
          endedAt: 2026-12-31T22:28:33.505Z
          findings: []
    - id: 20261231-warned-cc99
      name: warned
      title: Do warned
      file: ROOT_FOLDER/home/shop/tasks/warned.md
      state: completed
      step: null
      waiting: null
      reason: null
      cause: null
      proof: checked
      acceptedBecause: null
      supersededBy: null
      usage: null
      base: 047961cd131ad4710e793152f214171bd64816b0
      branch: swarm/20261231-warned-cc99
      commit: b3d98a1d941adab8fbad7d8463440d6d1941a40b
      statusFile: ROOT_FOLDER/home/shop/.swarm/status/20261231-warned-cc99.status.md
      handoffFile: ROOT_FOLDER/home/shop/.swarm/handoffs/20261231-warned-cc99.md
      submittedAt: 2026-12-31T22:28:32.270Z
      updatedAt: 2026-12-31T22:28:33.431Z
      attempts:
        - number: 1
          agent: stand-in
          outcome: verified
          cause: null
          ref: refs/swarm/20261231-warned-cc99/1
          usage: null
          diffstat:
            files: 1
            insertions: 1
            deletions: 0
          risk: None
          waited: null
          startedAt: 2026-12-31T22:28:32.365Z
          endedAt: 2026-12-31T22:28:33.431Z
          findings:
            - code: no_risks
              severity: warning
              message: the report names no remaining risk
    - id: 20261231-rejected-5eb3
      name: rejected
      title: Do rejected
      file: ROOT_FOLDER/home/shop/tasks/rejected.md
      state: failed
      step: null
      waiting: null
      reason: rejected
      cause: "claimed_unchanged: reported, but there is no such file: ghost.txt (and 2 more)"
      proof: null
      acceptedBecause: null
      supersededBy: null
      usage: null
      base: 047961cd131ad4710e793152f214171bd64816b0
      branch: null
      commit: null
      statusFile: ROOT_FOLDER/home/shop/.swarm/status/20261231-rejected-5eb3.status.md
      handoffFile: ROOT_FOLDER/home/shop/.swarm/handoffs/20261231-rejected-5eb3.md
      submittedAt: 2026-12-31T22:28:32.271Z
      updatedAt: 2026-12-31T22:28:33.458Z
      attempts:
        - number: 1
          agent: stand-in
          outcome: rejected
          cause: "claimed_unchanged: reported, but there is no such file: ghost.txt (and 2 more)"
          ref: refs/swarm/20261231-rejected-5eb3/1
          usage: null
          diffstat:
            files: 2
            insertions: 2
            deletions: 1
          risk: Little was tried.
          waited: null
          startedAt: 2026-12-31T22:28:32.365Z
          endedAt: 2026-12-31T22:28:33.458Z
          findings:
            - code: claimed_unchanged
              severity: error
              message: "reported, but there is no such file: ghost.txt"
              path: ghost.txt
            - code: changed_unclaimed
              severity: error
              message: "added, but not reported: draft.txt"
              path: draft.txt
            - code: check_failed
              severity: error
              message: "`echo looked; grep -q a a.txt` exited with 1"
    - id: 20261231-blocked-ecf6
      name: blocked
      title: Do blocked
      file: ROOT_FOLDER/home/shop/tasks/blocked.md
      state: failed
      step: null
      waiting: null
      reason: blocked
      cause: "it needs rejected, which failed. Retry that: swarm retry 20261231-rejected-5eb3"
      proof: null
      acceptedBecause: null
      supersededBy: null
      usage: null
      base: 047961cd131ad4710e793152f214171bd64816b0
      branch: null
      commit: null
      statusFile: ROOT_FOLDER/home/shop/.swarm/status/20261231-blocked-ecf6.status.md
      handoffFile: ROOT_FOLDER/home/shop/.swarm/handoffs/20261231-blocked-ecf6.md
      submittedAt: 2026-12-31T22:28:32.271Z
      updatedAt: 2026-12-31T22:28:33.468Z
      attempts: []
    - id: 20261231-accepted-5f2e
      name: accepted
      title: Do accepted
      file: ROOT_FOLDER/home/shop/tasks/accepted.md
      state: completed
      step: null
      waiting: null
      reason: null
      cause: null
      proof: accepted
      acceptedBecause: The scope was too narrow
      supersededBy: null
      usage: null
      base: 047961cd131ad4710e793152f214171bd64816b0
      branch: swarm/20261231-accepted-5f2e
      commit: 102d2091de473f0afac492a2010ab7c269570fb8
      statusFile: ROOT_FOLDER/home/shop/.swarm/status/20261231-accepted-5f2e.status.md
      handoffFile: ROOT_FOLDER/home/shop/.swarm/handoffs/20261231-accepted-5f2e.md
      submittedAt: 2026-12-31T22:28:32.271Z
      updatedAt: 2026-12-31T22:28:34.281Z
      attempts:
        - number: 1
          agent: stand-in
          outcome: rejected
          cause: "out_of_scope: outside the task's scope: accepted.txt"
          ref: refs/swarm/20261231-accepted-5f2e/1
          usage: null
          diffstat:
            files: 1
            insertions: 1
            deletions: 0
          risk: Little was tried.
          waited: null
          startedAt: 2026-12-31T22:28:32.403Z
          endedAt: 2026-12-31T22:28:33.364Z
          findings:
            - code: out_of_scope
              severity: error
              message: "outside the task's scope: accepted.txt"
              path: accepted.txt
    - id: 20261231-interrupted-c879
      name: interrupted
      title: Do interrupted
      file: ROOT_FOLDER/home/shop/tasks/interrupted.md
      state: queued
      step: null
      waiting: null
      reason: null
      cause: null
      proof: null
      acceptedBecause: null
      supersededBy: null
      usage: null
      base: 047961cd131ad4710e793152f214171bd64816b0
      branch: null
      commit: null
      statusFile: ROOT_FOLDER/home/shop/.swarm/status/20261231-interrupted-c879.status.md
      handoffFile: ROOT_FOLDER/home/shop/.swarm/handoffs/20261231-interrupted-c879.md
      submittedAt: 2026-12-31T22:28:34.826Z
      updatedAt: 2026-12-31T22:28:35.961Z
      attempts:
        - number: 1
          agent: stand-in
          outcome: interrupted
          cause: its worker was stopped
          ref: refs/swarm/20261231-interrupted-c879/1
          usage: null
          diffstat:
            files: 1
            insertions: 1
            deletions: 0
          risk: null
          waited: null
          startedAt: 2026-12-31T22:28:35.595Z
          endedAt: 2026-12-31T22:28:35.961Z
          findings: []
    - id: 20261231-queued-df6a
      name: queued
      title: Do queued
      file: ROOT_FOLDER/home/shop/tasks/queued.md
      state: queued
      step: null
      waiting: null
      reason: null
      cause: null
      proof: null
      acceptedBecause: null
      supersededBy: null
      usage: null
      base: 047961cd131ad4710e793152f214171bd64816b0
      branch: null
      commit: null
      statusFile: ROOT_FOLDER/home/shop/.swarm/status/20261231-queued-df6a.status.md
      handoffFile: ROOT_FOLDER/home/shop/.swarm/handoffs/20261231-queued-df6a.md
      submittedAt: 2026-12-31T22:28:36.502Z
      updatedAt: 2026-12-31T22:28:36.502Z
      attempts: []
    - id: 20261231-waiting-1698
      name: waiting
      title: Do waiting
      file: ROOT_FOLDER/home/shop/tasks/waiting.md
      state: queued
      step: null
      waiting: null
      reason: null
      cause: null
      proof: null
      acceptedBecause: null
      supersededBy: null
      usage: null
      base: 047961cd131ad4710e793152f214171bd64816b0
      branch: null
      commit: null
      statusFile: ROOT_FOLDER/home/shop/.swarm/status/20261231-waiting-1698.status.md
      handoffFile: ROOT_FOLDER/home/shop/.swarm/handoffs/20261231-waiting-1698.md
      submittedAt: 2026-12-31T22:28:36.503Z
      updatedAt: 2026-12-31T22:28:36.503Z
      attempts: []
    - id: 20261231-cancelled-fa49
      name: cancelled
      title: Do cancelled
      file: ROOT_FOLDER/home/shop/tasks/cancelled.md
      state: failed
      step: null
      waiting: null
      reason: cancelled
      cause: cancelled with swarm cancel
      proof: null
      acceptedBecause: null
      supersededBy: null
      usage: null
      base: 047961cd131ad4710e793152f214171bd64816b0
      branch: null
      commit: null
      statusFile: ROOT_FOLDER/home/shop/.swarm/status/20261231-cancelled-fa49.status.md
      handoffFile: ROOT_FOLDER/home/shop/.swarm/handoffs/20261231-cancelled-fa49.md
      submittedAt: 2026-12-31T22:28:36.504Z
      updatedAt: 2026-12-31T22:28:37.197Z
      attempts: []
  workers: []
  paused: false
  holds: []
report:
  schema: 1
  generatedAt: 2026-12-31T22:28:38.414Z
  scope: The tasks named
  tasks:
    - id: 20261231-rejected-5eb3
      name: rejected
      title: Do rejected
      file: ROOT_FOLDER/home/shop/tasks/rejected.md
      state: failed
      step: null
      waiting: null
      reason: rejected
      cause: "claimed_unchanged: reported, but there is no such file: ghost.txt (and 2 more)"
      proof: null
      acceptedBecause: null
      supersededBy: null
      usage: null
      base: 047961cd131ad4710e793152f214171bd64816b0
      branch: null
      commit: null
      statusFile: ROOT_FOLDER/home/shop/.swarm/status/20261231-rejected-5eb3.status.md
      handoffFile: ROOT_FOLDER/home/shop/.swarm/handoffs/20261231-rejected-5eb3.md
      submittedAt: 2026-12-31T22:28:32.271Z
      updatedAt: 2026-12-31T22:28:33.458Z
      attempts:
        - number: 1
          agent: stand-in
          outcome: rejected
          cause: "claimed_unchanged: reported, but there is no such file: ghost.txt (and 2 more)"
          ref: refs/swarm/20261231-rejected-5eb3/1
          usage: null
          diffstat:
            files: 2
            insertions: 2
            deletions: 1
          risk: Little was tried.
          waited: null
          startedAt: 2026-12-31T22:28:32.365Z
          endedAt: 2026-12-31T22:28:33.458Z
          findings:
            - code: claimed_unchanged
              severity: error
              message: "reported, but there is no such file: ghost.txt"
              path: ghost.txt
            - code: changed_unclaimed
              severity: error
              message: "added, but not reported: draft.txt"
              path: draft.txt
            - code: check_failed
              severity: error
              message: "`echo looked; grep -q a a.txt` exited with 1"
      project: CLONE_NAME
      run: 20261231-run-8556
      standing: failed
      needsDecision: true
      outcome: failed (rejected)
      landed: false
      diffstat:
        files: 2
        insertions: 2
        deletions: 1
      attemptCount: 1
      durationMs: 1093
      spend:
        tokens: null
        tokensComplete: false
        costUsd: null
        costComplete: false
      falseClaims: 1
      note:
        kind: cause
        text: "claimed_unchanged: reported, but there is no such file: ghost.txt (and 2 more)"
      next: swarm logs 20261231-rejected-5eb3
    - id: 20261231-blocked-ecf6
      name: blocked
      title: Do blocked
      file: ROOT_FOLDER/home/shop/tasks/blocked.md
      state: failed
      step: null
      waiting: null
      reason: blocked
      cause: "it needs rejected, which failed. Retry that: swarm retry 20261231-rejected-5eb3"
      proof: null
      acceptedBecause: null
      supersededBy: null
      usage: null
      base: 047961cd131ad4710e793152f214171bd64816b0
      branch: null
      commit: null
      statusFile: ROOT_FOLDER/home/shop/.swarm/status/20261231-blocked-ecf6.status.md
      handoffFile: ROOT_FOLDER/home/shop/.swarm/handoffs/20261231-blocked-ecf6.md
      submittedAt: 2026-12-31T22:28:32.271Z
      updatedAt: 2026-12-31T22:28:33.468Z
      attempts: []
      project: CLONE_NAME
      run: 20261231-run-8556
      standing: failed
      needsDecision: true
      outcome: failed (blocked)
      landed: false
      diffstat: null
      attemptCount: 0
      durationMs: 0
      spend:
        tokens: null
        tokensComplete: true
        costUsd: null
        costComplete: true
      falseClaims: 0
      note:
        kind: cause
        text: "it needs rejected, which failed. Retry that: swarm retry 20261231-rejected-5eb3"
      next: swarm status 20261231-blocked-ecf6
    - id: 20261231-warned-cc99
      name: warned
      title: Do warned
      file: ROOT_FOLDER/home/shop/tasks/warned.md
      state: completed
      step: null
      waiting: null
      reason: null
      cause: null
      proof: checked
      acceptedBecause: null
      supersededBy: null
      usage: null
      base: 047961cd131ad4710e793152f214171bd64816b0
      branch: swarm/20261231-warned-cc99
      commit: b3d98a1d941adab8fbad7d8463440d6d1941a40b
      statusFile: ROOT_FOLDER/home/shop/.swarm/status/20261231-warned-cc99.status.md
      handoffFile: ROOT_FOLDER/home/shop/.swarm/handoffs/20261231-warned-cc99.md
      submittedAt: 2026-12-31T22:28:32.270Z
      updatedAt: 2026-12-31T22:28:33.431Z
      attempts:
        - number: 1
          agent: stand-in
          outcome: verified
          cause: null
          ref: refs/swarm/20261231-warned-cc99/1
          usage: null
          diffstat:
            files: 1
            insertions: 1
            deletions: 0
          risk: None
          waited: null
          startedAt: 2026-12-31T22:28:32.365Z
          endedAt: 2026-12-31T22:28:33.431Z
          findings:
            - code: no_risks
              severity: warning
              message: the report names no remaining risk
      project: CLONE_NAME
      run: 20261231-run-8556
      standing: review
      needsDecision: true
      outcome: completed (checked)
      landed: false
      diffstat:
        files: 1
        insertions: 1
        deletions: 0
      attemptCount: 1
      durationMs: 1066
      spend:
        tokens: null
        tokensComplete: false
        costUsd: null
        costComplete: false
      falseClaims: 0
      note:
        kind: warning
        text: "no_risks: the report names no remaining risk"
      next: swarm diff 20261231-warned-cc99
    - id: 20261231-done-0c7a
      name: done
      title: Do done
      file: ROOT_FOLDER/home/shop/tasks/done.md
      state: completed
      step: null
      waiting: null
      reason: null
      cause: null
      proof: proven
      acceptedBecause: null
      supersededBy: null
      usage: null
      base: 047961cd131ad4710e793152f214171bd64816b0
      branch: swarm/20261231-done-0c7a
      commit: 86c48ee9e95e58d008088f35c47252cafa61e0b1
      statusFile: ROOT_FOLDER/home/shop/.swarm/status/20261231-done-0c7a.status.md
      handoffFile: ROOT_FOLDER/home/shop/.swarm/handoffs/20261231-done-0c7a.md
      submittedAt: 2026-12-31T22:28:32.268Z
      updatedAt: 2026-12-31T22:28:33.505Z
      attempts:
        - number: 1
          agent: stand-in
          outcome: verified
          cause: null
          ref: refs/swarm/20261231-done-0c7a/1
          usage: null
          diffstat:
            files: 1
            insertions: 1
            deletions: 0
          risk: Little was tried.
          waited: null
          startedAt: 2026-12-31T22:28:32.364Z
          endedAt: 2026-12-31T22:28:33.505Z
          findings: []
      project: CLONE_NAME
      run: 20261231-run-8556
      standing: ready
      needsDecision: true
      outcome: completed (proven)
      landed: false
      diffstat:
        files: 1
        insertions: 1
        deletions: 0
      attemptCount: 1
      durationMs: 1141
      spend:
        tokens: null
        tokensComplete: false
        costUsd: null
        costComplete: false
      falseClaims: 0
      note:
        kind: risk
        text: Little was tried.
      next: swarm land 20261231-done-0c7a
    - id: 20261231-accepted-5f2e
      name: accepted
      title: Do accepted
      file: ROOT_FOLDER/home/shop/tasks/accepted.md
      state: completed
      step: null
      waiting: null
      reason: null
      cause: null
      proof: accepted
      acceptedBecause: The scope was too narrow
      supersededBy: null
      usage: null
      base: 047961cd131ad4710e793152f214171bd64816b0
      branch: swarm/20261231-accepted-5f2e
      commit: 102d2091de473f0afac492a2010ab7c269570fb8
      statusFile: ROOT_FOLDER/home/shop/.swarm/status/20261231-accepted-5f2e.status.md
      handoffFile: ROOT_FOLDER/home/shop/.swarm/handoffs/20261231-accepted-5f2e.md
      submittedAt: 2026-12-31T22:28:32.271Z
      updatedAt: 2026-12-31T22:28:34.281Z
      attempts:
        - number: 1
          agent: stand-in
          outcome: rejected
          cause: "out_of_scope: outside the task's scope: accepted.txt"
          ref: refs/swarm/20261231-accepted-5f2e/1
          usage: null
          diffstat:
            files: 1
            insertions: 1
            deletions: 0
          risk: Little was tried.
          waited: null
          startedAt: 2026-12-31T22:28:32.403Z
          endedAt: 2026-12-31T22:28:33.364Z
          findings:
            - code: out_of_scope
              severity: error
              message: "outside the task's scope: accepted.txt"
              path: accepted.txt
      project: CLONE_NAME
      run: 20261231-run-8556
      standing: ready
      needsDecision: true
      outcome: completed (accepted)
      landed: false
      diffstat:
        files: 1
        insertions: 1
        deletions: 0
      attemptCount: 1
      durationMs: 961
      spend:
        tokens: null
        tokensComplete: false
        costUsd: null
        costComplete: false
      falseClaims: 0
      note:
        kind: accepted
        text: The scope was too narrow
      next: swarm land 20261231-accepted-5f2e
    - id: 20261231-interrupted-c879
      name: interrupted
      title: Do interrupted
      file: ROOT_FOLDER/home/shop/tasks/interrupted.md
      state: queued
      step: null
      waiting: null
      reason: null
      cause: null
      proof: null
      acceptedBecause: null
      supersededBy: null
      usage: null
      base: 047961cd131ad4710e793152f214171bd64816b0
      branch: null
      commit: null
      statusFile: ROOT_FOLDER/home/shop/.swarm/status/20261231-interrupted-c879.status.md
      handoffFile: ROOT_FOLDER/home/shop/.swarm/handoffs/20261231-interrupted-c879.md
      submittedAt: 2026-12-31T22:28:34.826Z
      updatedAt: 2026-12-31T22:28:35.961Z
      attempts:
        - number: 1
          agent: stand-in
          outcome: interrupted
          cause: its worker was stopped
          ref: refs/swarm/20261231-interrupted-c879/1
          usage: null
          diffstat:
            files: 1
            insertions: 1
            deletions: 0
          risk: null
          waited: null
          startedAt: 2026-12-31T22:28:35.595Z
          endedAt: 2026-12-31T22:28:35.961Z
          findings: []
      project: CLONE_NAME
      run: 20261231-run-cbb4
      standing: working
      needsDecision: false
      outcome: queued
      landed: false
      diffstat:
        files: 1
        insertions: 1
        deletions: 0
      attemptCount: 1
      durationMs: 366
      spend:
        tokens: null
        tokensComplete: false
        costUsd: null
        costComplete: false
      falseClaims: 0
      note: null
      next: null
    - id: 20261231-queued-df6a
      name: queued
      title: Do queued
      file: ROOT_FOLDER/home/shop/tasks/queued.md
      state: queued
      step: null
      waiting: null
      reason: null
      cause: null
      proof: null
      acceptedBecause: null
      supersededBy: null
      usage: null
      base: 047961cd131ad4710e793152f214171bd64816b0
      branch: null
      commit: null
      statusFile: ROOT_FOLDER/home/shop/.swarm/status/20261231-queued-df6a.status.md
      handoffFile: ROOT_FOLDER/home/shop/.swarm/handoffs/20261231-queued-df6a.md
      submittedAt: 2026-12-31T22:28:36.502Z
      updatedAt: 2026-12-31T22:28:36.502Z
      attempts: []
      project: CLONE_NAME
      run: 20261231-run-88d0
      standing: working
      needsDecision: false
      outcome: queued
      landed: false
      diffstat: null
      attemptCount: 0
      durationMs: 0
      spend:
        tokens: null
        tokensComplete: true
        costUsd: null
        costComplete: true
      falseClaims: 0
      note: null
      next: null
    - id: 20261231-waiting-1698
      name: waiting
      title: Do waiting
      file: ROOT_FOLDER/home/shop/tasks/waiting.md
      state: queued
      step: null
      waiting: null
      reason: null
      cause: null
      proof: null
      acceptedBecause: null
      supersededBy: null
      usage: null
      base: 047961cd131ad4710e793152f214171bd64816b0
      branch: null
      commit: null
      statusFile: ROOT_FOLDER/home/shop/.swarm/status/20261231-waiting-1698.status.md
      handoffFile: ROOT_FOLDER/home/shop/.swarm/handoffs/20261231-waiting-1698.md
      submittedAt: 2026-12-31T22:28:36.503Z
      updatedAt: 2026-12-31T22:28:36.503Z
      attempts: []
      project: CLONE_NAME
      run: 20261231-run-88d0
      standing: working
      needsDecision: false
      outcome: queued
      landed: false
      diffstat: null
      attemptCount: 0
      durationMs: 0
      spend:
        tokens: null
        tokensComplete: true
        costUsd: null
        costComplete: true
      falseClaims: 0
      note: null
      next: null
    - id: 20261231-cancelled-fa49
      name: cancelled
      title: Do cancelled
      file: ROOT_FOLDER/home/shop/tasks/cancelled.md
      state: failed
      step: null
      waiting: null
      reason: cancelled
      cause: cancelled with swarm cancel
      proof: null
      acceptedBecause: null
      supersededBy: null
      usage: null
      base: 047961cd131ad4710e793152f214171bd64816b0
      branch: null
      commit: null
      statusFile: ROOT_FOLDER/home/shop/.swarm/status/20261231-cancelled-fa49.status.md
      handoffFile: ROOT_FOLDER/home/shop/.swarm/handoffs/20261231-cancelled-fa49.md
      submittedAt: 2026-12-31T22:28:36.504Z
      updatedAt: 2026-12-31T22:28:37.197Z
      attempts: []
      project: CLONE_NAME
      run: 20261231-run-88d0
      standing: closed
      needsDecision: false
      outcome: failed (cancelled)
      landed: false
      diffstat: null
      attemptCount: 0
      durationMs: 0
      spend:
        tokens: null
        tokensComplete: true
        costUsd: null
        costComplete: true
      falseClaims: 0
      note:
        kind: cause
        text: cancelled with swarm cancel
      next: swarm retry 20261231-cancelled-fa49
  totals:
    tasks: 9
    states:
      completed: 3
      failed: 3
      running: 0
      queued: 3
    proofs:
      proven: 1
      checked: 1
      unchecked: 0
      accepted: 1
    needDecision: 5
    landed: 0
    attempts: 5
    falseClaims: 1
    durationMs: 4627
    diffstat:
      files: 3
      insertions: 3
      deletions: 0
    spend:
      tokens: null
      tokensComplete: false
      costUsd: null
      costComplete: false
  landBranches: []
logs:
  done: |
    ── 20261231-done-0c7a, attempt 1: agent
    ## Summary
    Outcome: done
    Worked on it.

    ## Files Changed
    - `done.txt`

    ## Validation
    Not run.

    ## Remaining Risks
    - Little was tried.
    ── 20261231-done-0c7a, attempt 1: agent.err
    thinking
    ── 20261231-done-0c7a, attempt 1: check-1
    looked
    ── 20261231-done-0c7a, attempt 1: swarm
    verified
  rejected: |
    ── 20261231-rejected-5eb3, attempt 1: agent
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
    ── 20261231-rejected-5eb3, attempt 1: check-1
    looked
    ── 20261231-rejected-5eb3, attempt 1: check-1-rerun
    looked
    ── 20261231-rejected-5eb3, attempt 1: swarm
    rejected: claimed_unchanged: reported, but there is no such file: ghost.txt (and 2 more)
  interrupted: |
    ── 20261231-interrupted-c879, attempt 1: swarm
    interrupted: its worker was stopped
diff:
  done: |
    diff --git a/done.txt b/done.txt
    new file mode 100644
    index 0000000..19f86f4
    --- /dev/null
    +++ b/done.txt
    @@ -0,0 +1 @@
    +done
  rejected: |
    diff --git a/a.txt b/a.txt
    index 7898192..6178079 100644
    --- a/a.txt
    +++ b/a.txt
    @@ -1 +1 @@
    -a
    +b
    diff --git a/draft.txt b/draft.txt
    new file mode 100644
    index 0000000..f3d4377
    --- /dev/null
    +++ b/draft.txt
    @@ -0,0 +1 @@
    +draft
  interrupted: |
    diff --git a/half.txt b/half.txt
    new file mode 100644
    index 0000000..68f2f23
    --- /dev/null
    +++ b/half.txt
    @@ -0,0 +1 @@
    +half
