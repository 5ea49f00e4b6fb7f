import js from "@eslint/js";
import globals from "globals";

// The files of release 0.1.0 are not linted. Every other file is, so this list never grows.
const RELEASED = [
  "viz/dashboard/assets/custom.js",
  "viz/reports/{report,tab}.js",
  "viz/player/js/{camera,colours,dom,features,figures,geometry,glyphs,inspector,keys}.js",
  "viz/player/js/{layers,map,marks,notices,player,pose,reel,replay,scenery,seat,stage}.js",
  "viz/player/js/{status,story,textures,timeline,toolbar,widget,wire}.js",
];

export default [
  { ignores: [...RELEASED, "**/.*/", "build/", "dist/"] },
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: {
      eqeqeq: ["error", "smart"],
      "no-shadow": "error",
      "no-var": "error",
      "prefer-const": "error",
    },
  },
];
