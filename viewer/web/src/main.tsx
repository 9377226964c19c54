import { render } from "preact";
import { Page } from "./page";
import { App } from "./panels/app";
import "./styles/theme.css";
import "./styles/controls.css";
import "./styles/layout.css";
import "./styles/scene.css";
import "./styles/panels.css";

render(<App page={new Page()} />, document.body);
