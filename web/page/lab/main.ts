// The page that `rheum lab` writes.

import "../base.css";
import "./lab.css";
import { begin } from "../dom.ts";
import { compileModule } from "../embedded.ts";
import { Lab } from "./lab.ts";

begin(async () => Lab.open(await compileModule()));
