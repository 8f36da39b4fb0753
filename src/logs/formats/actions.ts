import { actionSchema } from "../../model/action.js";
import { DETAIL } from "../../model/event-table.js";
import { MINUTE } from "../../util/duration.js";
import { parseJsonAs } from "../../util/validation.js";
import type { LogFormat } from "../format.js";

/** actions.ndjson. Actions are few, so each is kept whole, as its line, in DETAIL. */
export const actions: LogFormat = {
  name: "actions",
  rules: [{ name: "action", kind: "action" }],
  pairing: { beforeMs: 0, afterMs: MINUTE, supervised: false },
  signature: /^\{(?=.*"at" ?: ?")(?=.*"action" ?: ?"(?:launch|refuse|clear|pause|resume|kick))(?=.*"(?:v|fleet)" ?:)/,

  reader: (summary) => ({
    read(block, view, start, end) {
      const action = parseJsonAs(actionSchema, block.toString("utf8", start, end));
      if (!action) return false;
      summary.events.set(
        summary.event(0, Date.parse(action.at)),
        DETAIL,
        summary.texts.idOfBytes(view, start, end, end - start),
      );
      return true;
    },
  }),
};
