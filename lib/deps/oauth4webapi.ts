export * as oauth from "npm:oauth4webapi@3.8.9";
