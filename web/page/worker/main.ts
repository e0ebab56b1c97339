import { expose } from "comlink";
import { Engine } from "./engine.ts";
import { HELPER_NAME, Helper } from "./helper.ts";

expose(self.name === HELPER_NAME ? new Helper() : new Engine());
