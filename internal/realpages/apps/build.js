// Bundles each app into dist/NAME/, as a production build.
import { mkdir, writeFile } from "node:fs/promises";
import { build } from "esbuild";

const apps = { react: "src/react.jsx", vue: "src/vue.js", components: "src/components.js" };

for (const [name, entry] of Object.entries(apps)) {
  await mkdir(`dist/${name}`, { recursive: true });
  await build({
    entryPoints: [entry],
    outfile: `dist/${name}/app.js`,
    bundle: true,
    minify: true,
    jsx: "automatic",
    // This build of Vue compiles templates in the page, which spares a bundler plugin.
    alias: { vue: "vue/dist/vue.esm-bundler.js" },
    define: {
      "process.env.NODE_ENV": '"production"',
      __VUE_OPTIONS_API__: "true",
      __VUE_PROD_DEVTOOLS__: "false",
      __VUE_PROD_HYDRATION_MISMATCH_DETAILS__: "false",
    },
  });
  await writeFile(
    `dist/${name}/index.html`,
    `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<title>Order desk (${name})</title>
<link rel="stylesheet" href="app.css">
<div id="app"></div>
<script src="app.js"></script>
</html>
`,
  );
}
