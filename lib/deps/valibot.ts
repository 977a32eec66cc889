export * from "npm:valibot@1.6.0";
