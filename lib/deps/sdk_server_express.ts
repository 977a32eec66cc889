// @ts-types="npm:@types/express@5.0.6"
export { default as express } from "npm:express@5.3.0";
export { restHandler } from "npm:@a2a-js/sdk@1.3.0/server/express";
