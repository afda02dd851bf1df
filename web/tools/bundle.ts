// Makes the scripts and styles in assets/web from the modules in page/.

import { resolve } from "node:path";
import { build, type BuildOptions, type Plugin } from "esbuild";

/** Lets `import source from "./file.ts?script"` give that module as a script for another thread. */
const scripts: Plugin = {
  name: "scripts",
  setup(bundler) {
    bundler.onResolve({ filter: /\?script$/ }, ({ path, resolveDir }) => ({
      path: resolve(resolveDir, path.replace("?script", "")),
      namespace: "script",
    }));
    bundler.onLoad({ filter: /./, namespace: "script" }, async ({ path }) => {
      const { outputFiles } = await build({ ...options, entryPoints: [path], write: false });
      return { contents: outputFiles[0]?.text, loader: "text" };
    });
  },
};

const options = {
  bundle: true,
  minify: true,
  legalComments: "inline",
  // The oldest browsers that have DecompressionStream.
  target: ["chrome111", "firefox113", "safari16.4"],
  loader: { ".html": "text" },
  plugins: [scripts],
} satisfies BuildOptions;

await build({
  ...options,
  entryPoints: { player: "page/player/main.ts", lab: "page/lab/main.ts" },
  outdir: "../assets/web",
});
