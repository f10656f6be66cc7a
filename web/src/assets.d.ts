// What build.js makes of files that are not code.

declare module "*.toml" {
  const text: string;
  export default text;
}

declare module "*.css";
