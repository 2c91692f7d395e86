// Bundles a development build of each app into dist/.
import { build } from "esbuild";
import svelte from "esbuild-svelte";
import vue from "unplugin-vue/esbuild";

const react = { entryPoints: ["src/react.jsx"], jsx: "automatic", jsxDev: true };
const apps = {
  react18: { ...react, alias: { react: "react18", "react-dom": "react-dom18" } },
  react19: { ...react, sourcemap: true },
  "react19-inline": { ...react, sourcemap: "inline" },
  "react19-unmapped": react,
  "react19-production": { ...react, jsxDev: false, minify: true },
  vue: { entryPoints: ["src/vue.js"], plugins: [vue({ isProduction: false, sourceMap: false })] },
  svelte: { entryPoints: ["src/svelte.js"], conditions: ["development"], plugins: [svelte({ compilerOptions: { dev: true } })] },
};

for (const [name, options] of Object.entries(apps)) await build({ ...options, bundle: true, outfile: `dist/${name}.js` });
