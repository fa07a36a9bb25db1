// Shows the report that this file holds.
import { showReport } from "./report_view.js";

showReport(JSON.parse(document.getElementById("report")?.textContent ?? ""));
