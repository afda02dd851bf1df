// What tools/bundle.ts makes of imports that are not code.

declare module "*?script" {
  const source: string;
  export default source;
}

declare module "*.html" {
  const markup: string;
  export default markup;
}

declare module "*.css";
