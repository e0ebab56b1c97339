import { expose } from "comlink";
import init from "../../pkg/ctree_web.js";
import { Engine } from "./engine.ts";

// The page waits for this message, since a worker that fails to start says nothing more.
try {
  await init();
  expose(new Engine());
  postMessage({ started: true });
} catch (error) {
  postMessage({ started: false, cause: String(error) });
}
