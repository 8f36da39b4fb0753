import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { firstmateFleet, gitProject, HOURS } from "../support/triage.js";

function setUp(keys) {
  const fleet = firstmateFleet();
  const repository = gitProject(fleet.box);
  const paths = repository.addWorktree("api");
  fleet.addDead("api", { ...paths, ...keys });
  const work = (file = "api.js", content = undefined) => repository.commit(paths.worktree, file, content);
  const advanceMain = (file = "other.js", content = undefined) => repository.commit(paths.project, file, content);
  const inMain = (...args) => repository.git(paths.project, ...args);
  const inWorktree = (...args) => repository.git(paths.worktree, ...args);
  return { ...fleet, ...repository, ...paths, work, advanceMain, inMain, inWorktree };
}

const TEARDOWN = { code: 1, verdict: "landed", next: expect.stringMatching(/fm-teardown\.sh api$/) };
const review = (what) => ({
  verdict: "landed",
  evidence: expect.stringContaining(what),
  next: expect.not.stringContaining("teardown"),
});

describe("work has landed, whatever its window says,", () => {
  test.each(
    Object.entries({
      "a fast-forward": ({ inMain }) => inMain("merge", "--ff-only", "fm/api"),
      "a merge commit": ({ inMain }) => inMain("merge", "--no-ff", "--no-edit", "fm/api"),
      "a merge commit, with no reflog": ({ inMain }) => {
        inMain("merge", "--no-ff", "--no-edit", "fm/api");
        inMain("reflog", "expire", "--expire=all", "--all");
      },
      "a rebase and a fast-forward": ({ advanceMain, inWorktree, inMain }) => {
        advanceMain();
        inWorktree("rebase", "main");
        inMain("merge", "--ff-only", "fm/api");
      },
      "a squash among other commits": ({ advanceMain, squash }) => {
        advanceMain("before.js");
        squash("api");
        advanceMain("after.js");
      },
      "a squash whose lines have changed since": ({ advanceMain, squash }) => {
        squash("api");
        advanceMain("api.js", "rewritten\n");
      },
      "a squash, with the worktree deleted": ({ squash, worktree }) => {
        squash("api");
        rmSync(worktree, { recursive: true });
      },
    }),
  )("after %s", async (_, merge) => {
    const task = setUp();
    task.work("api.js");
    task.work("api.test.js");
    merge(task);
    expect(await task.box.verdictOf("api")).toMatchObject(TEARDOWN);
  });
});

describe("work has not landed", () => {
  test.each(
    Object.entries({
      "has no commits": ({ advanceMain }) => advanceMain(),
      "has no commits, and no reflog": ({ advanceMain, inMain }) => {
        advanceMain();
        inMain("reflog", "expire", "--expire=all", "--all");
      },
      "only caught up with main": ({ advanceMain, inWorktree }) => {
        advanceMain();
        inWorktree("merge", "--ff-only", "main");
      },
      "has only an empty commit": ({ inWorktree }) => inWorktree("commit", "--allow-empty", "-m", "Start"),
      "dropped its commit": ({ work, inWorktree }) => {
        work();
        inWorktree("reset", "--hard", "main");
      },
      "conflicts with main": ({ work, advanceMain }) => {
        work("api.js", "ours\n");
        advanceMain("api.js", "theirs\n");
      },
    }),
  )("when its branch %s", async (_, act) => {
    const task = setUp();
    act(task);
    expect(await task.box.verdictOf("api")).toMatchObject({
      verdict: "dead",
      notKnown: expect.not.stringContaining("merged"),
    });
  });

  test("when it is pushed, or merged only into a branch that is not origin's default", async () => {
    const { box, git, work, inMain, squash } = setUp();
    git(box.home, "init", "--bare", "-b", "main", "origin.git");
    inMain("remote", "add", "origin", box.path("origin.git"));
    work();
    inMain("push", "origin", "main", "fm/api");
    inMain("remote", "set-head", "origin", "main");
    squash("api");
    expect((await box.verdictOf("api")).verdict).toBe("dead");
    inMain("push", "origin", "main");
    expect(await box.verdictOf("api")).toMatchObject({ ...TEARDOWN, evidence: expect.stringContaining("origin/main") });
  });
});

describe("landed work goes to a person, and not to teardown,", () => {
  test.each([
    ["an untracked file", ({ box }) => box.write("wt/api/notes.txt", "x"), "1 uncommitted change"],
    ["a later commit", ({ work }) => work("later.js"), "1 later commit"],
    [
      "a commit on a detached head",
      ({ inWorktree, work }) => {
        inWorktree("checkout", "--detach");
        work("later.js");
      },
      "1 commit off that branch",
    ],
  ])("with %s", async (_, act, evidence) => {
    const task = setUp();
    task.work();
    task.squash("api");
    act(task);
    expect(await task.box.verdictOf("api")).toMatchObject(review(evidence));
  });
});

describe("firstmate's notice of a merge", () => {
  const pr = "https://github.com/example/shop/pull/42";
  const notify = ({ write }, number, age) =>
    write(
      "state/api.pr-poll-merge-notified",
      `fm-pr-poll-merge-notified-v1\ngithub\ngithub.com\nexample/shop\n${number}\n`,
      age,
    );

  test("counts before the merge is fetched, but only for the task's own pull request", async () => {
    const task = setUp({ pr });
    task.work();
    notify(task, 4);
    expect((await task.box.verdictOf("api")).verdict).toBe("dead");
    notify(task, 42);
    expect(await task.box.verdictOf("api")).toMatchObject(TEARDOWN);
  });

  test("does not cover a commit that is newer, or was never pushed", async () => {
    const task = setUp({ pr });
    task.work();
    notify(task, 42, HOURS);
    expect(await task.box.verdictOf("api")).toMatchObject(review("1 later commit"));
    task.inMain("update-ref", "refs/remotes/origin/fm/api", "fm/api");
    task.work("unpushed.js");
    notify(task, 42);
    expect(await task.box.verdictOf("api")).toMatchObject(review("1 later commit"));
  });
});

describe("when git cannot answer", () => {
  const realGit = execFileSync("sh", ["-c", "command -v git"], { encoding: "utf8" }).trim();

  test("the verdict is unknown, since the work may have landed", async () => {
    const { box, work } = setUp();
    work();
    box.standIn("git", `case "$*" in *merge-tree*) exit 128;; esac; exec ${realGit} "$@"`);
    expect(await box.verdictOf("api")).toMatchObject({
      verdict: "unknown",
      evidence: expect.stringContaining("merge-tree"),
    });
  });

  test("because it is too old to find a squash, the report says so", async () => {
    const { box, work } = setUp();
    work();
    box.standIn(
      "git",
      `case "$*" in *" version") echo git version 2.34.1;; *merge-tree*) exit 129;; *) exec ${realGit} "$@";; esac`,
    );
    expect(await box.verdictOf("api")).toMatchObject({
      verdict: "dead",
      notKnown: expect.stringContaining("git 2.38"),
    });
  });
});
